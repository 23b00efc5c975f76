import type { WorkDoneProgressServerReporter } from "vscode-languageserver/node";
import type { Session } from "./session";

/** Shows each batch of downloads from catalogues in the editor. */
export function registerDownloadProgress({ connection, workspace }: Session): void {
  let batch: Promise<WorkDoneProgressServerReporter | undefined> | undefined;

  async function begin(): Promise<WorkDoneProgressServerReporter> {
    const reporter = await connection.window.createWorkDoneProgress();
    reporter.begin("kro: downloading schemas");
    return reporter;
  }

  workspace.catalogs.queue.onProgress = (done, total) => {
    batch ??= begin().catch(() => undefined);
    void batch.then((reporter) => (done < total ? reporter?.report(`${done} of ${total}`) : reporter?.done()));
    if (done === total) batch = undefined;
  };
}
