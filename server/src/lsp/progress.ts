import type { Connection, WorkDoneProgressServerReporter } from "vscode-languageserver/node";

/** Shows each batch of work that has at least `fewest` steps. A batch ends when `done` is `total`. */
export function progressOf(connection: Connection, title: string, fewest = 0): (done: number, total: number) => void {
  let batch: Promise<WorkDoneProgressServerReporter | undefined> | undefined;
  let shown: number | undefined;

  async function begin(): Promise<WorkDoneProgressServerReporter> {
    const reporter = await connection.window.createWorkDoneProgress();
    reporter.begin(title, 0);
    return reporter;
  }

  return (done, total) => {
    const percentage = Math.floor((100 * done) / total);
    if (batch ? percentage === shown : total < fewest) return;
    shown = percentage;
    batch ??= begin().catch(() => undefined);
    void batch.then((reporter) =>
      done < total ? reporter?.report(percentage, `${done} of ${total}`) : reporter?.done(),
    );
    if (done === total) batch = undefined;
  };
}
