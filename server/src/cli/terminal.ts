import { fstatSync, writeFileSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { causeOf, decode } from "../api";

export const FOUND_PROBLEMS = 1;
export const COULD_NOT_RUN = 2;

/** Files can hold control characters, which must not reach a terminal as commands. */
export const printable = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, "\ufffd");

export function warn(message: string): void {
  process.stderr.write(`kro-analyzer: ${printable(message)}\n`);
}

/** JSON leaves some control characters as they are. */
export const printableJson = (json: string): string =>
  json.replace(/[\x7f-\x9f]/g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`);

export const readInput = async (): Promise<string> => decode(await buffer(process.stdin));

export function print(text: string): void {
  try {
    // For a file, Node's stream takes a short write for a whole one.
    if (fstatSync(process.stdout.fd).isFile()) writeFileSync(process.stdout.fd, text);
    else process.stdout.write(text);
  } catch (error) {
    outputFailed(error);
  }
}

/** A reader such as `head` may stop early. The work still ends, so that files and the exit status are as ever. */
export function outputFailed(error: unknown): void {
  if ((error as NodeJS.ErrnoException).code === "EPIPE") return;
  warn(`Cannot write the output: ${causeOf(error)}.`);
  process.exit(COULD_NOT_RUN);
}

/** Milliseconds before a run counts as long. */
const LONG_RUN = 1000;

/** A line on a terminal that counts the steps of a long run. */
export function progress(doing = "Checking file"): { step(done: number, total: number): void; end(): void } {
  let next = performance.now() + LONG_RUN;
  let shown = false;
  return {
    step(done, total) {
      if (!process.stderr.isTTY || performance.now() < next) return;
      next = performance.now() + 100;
      shown = true;
      process.stderr.write(`\r${doing} ${done} of ${total}`);
    },
    end() {
      if (shown) process.stderr.write("\r\x1b[K");
    },
  };
}
