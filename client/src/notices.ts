import { window } from "vscode";
import { asPlainNotice } from "../../server/src/lsp/protocol";

/** About as many characters as the one line of a notification holds. */
const ONE_LINE = 50;

const SHOW = { info: "showInformationMessage", warning: "showWarningMessage", error: "showErrorMessage" } as const;

/** VS Code cuts a notification off after one line unless it has a button, and after 1,000 characters even then. */
export function notify(level: keyof typeof SHOW, text: string): void {
  const buttons = text.length > ONE_LINE ? ["Details"] : [];
  void window[SHOW[level]](asPlainNotice(text), ...buttons).then(
    (pressed) => pressed && window[SHOW[level]]("kro-analyzer", { modal: true, detail: text }),
  );
}
