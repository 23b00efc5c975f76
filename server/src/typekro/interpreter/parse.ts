import ts from "typescript";

/** Levels of syntax. Each link of a chain of operators or calls is a level too. */
export const MOST_NESTING = 500;

const OPTIONS = { languageVersion: ts.ScriptTarget.Latest, jsDocParsingMode: ts.JSDocParsingMode.ParseNone };

export const isStackOverflow = (error: unknown): boolean =>
  error instanceof RangeError && error.message.includes("call stack");

/** Nothing for a script that is nested past the limit. */
export function parseScript(path: string, text: string): ts.SourceFile | undefined {
  try {
    const file = ts.createSourceFile(path, text, OPTIONS, true);
    // TypeScript turns backslashes into slashes, and findings are matched to files by this name.
    file.fileName = path;
    return exceeds(file, MOST_NESTING) ? undefined : file;
  } catch (error) {
    if (!isStackOverflow(error)) throw error;
    // TypeScript's one parser clears its state only when it reaches the end of a file.
    ts.createSourceFile(path, "", OPTIONS);
    return undefined;
  }
}

const exceeds = (node: ts.Node, levels: number): boolean =>
  levels < 0 || (ts.forEachChild(node, (child) => exceeds(child, levels - 1)) ?? false);
