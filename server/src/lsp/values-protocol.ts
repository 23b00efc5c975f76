/** What lies behind the values in an RGD, beyond LSP's code lenses, inlay hints and hovers. This file imports nothing. */

/** The server's command. It takes an RGD's URI, and a `PreviewChoice` or `null` for none. Without either, it asks. */
export const SHOW_VALUES_COMMAND = "kroAnalyzer.showValues";

/** Our own client's command, which asks with a list that can be searched. It takes the RGD's URI. */
export const CHOOSE_INSTANCE_COMMAND = "kroAnalyzer.chooseInstance";

/** Takes the `uri` of an RGD, and gives the ranges of the resources that the chosen instance skips. */
export const SKIPPED = "kro/skipped";
