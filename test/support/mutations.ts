const FRAGMENTS = [
  ..."\n\t :-#'\"{}[]()|>&*!?.,$\\é",
  "${",
  "}",
  ": ",
  "\n---\n",
  "\r\n",
  "😀",
  "<<: ",
  "schema.",
  " | ",
  "{{",
  "null",
];

/** One slip of the kind that typing makes, or a cut. */
export function mutate(text, { below, pick }) {
  const at = below(text.length);
  const lines = text.split("\n");
  const line = below(lines.length);
  return pick([
    () => text.slice(0, at),
    () => text.slice(0, at) + text.slice(at + 1 + below(12)),
    () => text.slice(0, at) + pick(FRAGMENTS) + text.slice(at),
    () => text.slice(0, at) + pick(FRAGMENTS) + text.slice(at + 1),
    () => lines.toSpliced(line, 0, `${/^ */.exec(pick(lines.slice(Math.max(0, line - 1), line + 1)))}half`).join("\n"),
    () => lines.toSpliced(line, 1).join("\n"),
    () => lines.toSpliced(line, 0, pick(lines)).join("\n"),
    () => lines.with(line, lines[line].slice(0, below(lines[line].length))).join("\n"),
    () =>
      lines
        .with(
          line,
          lines[line].replace(/: .*/, `: ${pick(["[]", "{}", "1", "true", "", "[[]]", "[null]", "{ a: [] }"])}`),
        )
        .join("\n"),
  ])();
}

/** What is wrong with an analysis of any text at all: a failure of ours, or a range outside the file. */
export function flaws(analysis) {
  const outside = ({ start, end }) => !(start >= 0 && start <= end && end <= analysis.text.length);
  return (analysis?.findings ?? []).flatMap(({ rule, message, range, related, fixes }) => {
    const ranges = [
      range,
      ...[...related.filter(({ path }) => !path), ...fixes.flatMap(({ edits }) => edits)].map((each) => each.range),
    ];
    return rule === "internal/error" || ranges.some(outside) ? `${rule}: ${message}` : [];
  });
}
