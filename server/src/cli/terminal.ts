export const FOUND_PROBLEMS = 1;
export const COULD_NOT_RUN = 2;

/** Files can hold control characters, which must not reach a terminal as commands. */
export const printable = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, "\ufffd");

export function warn(message: string): void {
  process.stderr.write(`kro-analyzer: ${printable(message)}\n`);
}

/** Milliseconds before a run counts as long. */
const PATIENCE = 1000;

/** A line on a terminal that counts the files of a long run. */
export function progress(total: number): { step(): void; end(): void } {
  let done = 0;
  let next = performance.now() + PATIENCE;
  let shown = false;
  return {
    step() {
      done++;
      if (!process.stderr.isTTY || performance.now() < next) return;
      next = performance.now() + 100;
      shown = true;
      process.stderr.write(`\rChecking file ${done} of ${total}`);
    },
    end() {
      if (shown) process.stderr.write("\r\x1b[K");
    },
  };
}
