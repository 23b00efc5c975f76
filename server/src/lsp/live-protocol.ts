/** The requests behind "Inspect an Instance" and "Write the Label Guard". Each takes a `Scope` and gives an `Answer`. */

/** Gives `Instances`: those of the document's RGDs. */
export const LIST_INSTANCES = "kro/listInstances";

/** Also takes `instance`, one of those listed. Gives `Inspected`, and publishes the findings. */
export const INSPECT = "kro/inspect";

/** Gives `{ version }`, at which the cluster would take a guard. */
export const GUARD_VERSION = "kro/guardVersion";

/** Also takes `users`. Gives `{ text }`. */
export const WRITE_GUARD = "kro/writeGuard";

/** The client's command behind the quick fix. */
export const GUARD_COMMAND = "kroAnalyzer.writeLabelGuard";

/** The client's command behind the lens. */
export const INSPECT_COMMAND = "kroAnalyzer.inspectInstance";

/** The server's own. It takes a URI and an RGD's name or its instances' `gvk`, and publishes what holds them up. */
export const DIAGNOSE_COMMAND = "kro.diagnose";

export interface Instance {
  readonly gvk: { readonly group: string; readonly version: string; readonly kind: string };
  readonly name: string;
  readonly namespace?: string;
  readonly state?: string;
}

export interface Instances {
  readonly context: string | undefined;
  readonly instances: readonly Instance[];
}

export interface Inspected {
  readonly summary: string;
  /** The two sides of the diff. Both are empty when there is nothing to show. */
  readonly rendered: string;
  readonly live: string;
}
