/** Inline code that no text can end early. */
export function inlineCode(text: string): string {
  const line = shortened(text.replace(/\s+/g, " "), LONGEST_CODE);
  const fence = "`".repeat(Math.max(0, ...Array.from(line.matchAll(/`+/g), ([run]) => run.length)) + 1);
  return line.includes("`") || line === "" ? `${fence} ${line} ${fence}` : fence + line + fence;
}

const LONGEST_CODE = 200;
const LONGEST_PROSE = 2000;

export const shortened = (text: string, most: number): string =>
  text.length > most ? `${text.slice(0, most - 1)}…` : text;

/** A description, which anyone may have written. Its paragraphs and `code` are kept; all else stays text. */
export function prose(text: string): string {
  const paragraph = (written: string) =>
    written
      .replace(/\s+/g, " ")
      .trim()
      .replace(/(?<!`)`([^`]+)`(?!`)|[\\`*_[\]<>&|~$@]|:(?=\/\/)|(?<=www)\.|^[-+#=]|(?<=^\d+)[.)]/gi, (match, code) =>
        code === undefined ? `\\${match}` : inlineCode(code),
      );
  return paragraphs(
    ...shortened(text, LONGEST_PROSE)
      .split(/\n\s*\n/)
      .map(paragraph),
  );
}

export const paragraphs = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join("\n\n");

export const bullets = (items: readonly string[]): string => items.map((item) => `- ${item}`).join("\n");
