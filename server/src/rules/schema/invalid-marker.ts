import type { Problem } from "../../kro/read/simpleschema/build";
import { MARKERS } from "../../kro/read/simpleschema/markers";
import type { SyntaxFault } from "../../kro/read/simpleschema/syntax";
import type { Release } from "../../kro/releases";
import { safeFix, unsafeFix } from "../../text/finding";
import { advice, code, nearest, series } from "../../text/words";
import { trimValue } from "../../yaml/edits";
import type { Text } from "../../yaml/tree";
import type { Report, Rule } from "../rule";
import { respell } from "../shared/spelling";
import { partOf, rewrite, syntaxFaults } from "./shared/strings";

export const invalidMarker: Rule = {
  id: "schema/invalid-marker",
  severity: "error",
  summary: "A marker is unknown, malformed, or wrong for its field.",
  check: {
    *rgd({ simpleSchema, release }) {
      for (const { scalar, fault } of syntaxFaults(simpleSchema)) {
        const atEnd =
          fault.fault === "no-markers" ||
          fault.fault === "trailing-space" ||
          (fault.fault === "bare-word" && fault.last);
        const report = atEnd && !release.strictMarkers ? undefined : describeFault(scalar, fault);
        if (report)
          yield { range: partOf(scalar, fault), ...report, acceptedBy: (other) => atEnd && !other.strictMarkers };
      }
      for (const problem of simpleSchema.problems) yield* describeProblem(problem, release);
    },
  },
};

function describeFault(scalar: Text, fault: SyntaxFault): Omit<Report, "range"> | undefined {
  const remove = (title: string) => safeFix(title, rewrite(scalar, fault, ""));
  switch (fault.fault) {
    case "unclosed-quote":
      return { message: "This quote never closes." };
    case "unbalanced":
      return { message: "The brackets in this marker do not match." };
    case "second-bar":
      return {
        message: "Only the first `|` separates. Markers after it are set apart by spaces.",
        fixes: remove("Remove the `|`"),
      };
    case "no-markers":
      return { message: "A marker must follow the `|`.", fixes: remove("Remove the `|`") };
    case "trailing-space":
      return {
        message: "kro refuses white space after the last marker.",
        fixes: safeFix("Remove the white space", trimValue(scalar)),
      };
    case "bare-word": {
      const word = scalar.value.slice(fault.start, fault.end);
      if (MARKERS.get(word)?.values?.includes("true")) {
        return {
          message: `A marker needs a value: write \`${word}=true\`.`,
          fixes: safeFix("Add `=true`", rewrite(scalar, fault, `${word}=true`)),
        };
      }
      const gap = fault.after?.value.text === "" && { start: fault.after.key.end, end: fault.start };
      if (gap && /^\s*=\s+$/.test(scalar.value.slice(gap.start, gap.end))) {
        return {
          message: "A marker's value must follow its `=` with no space between them.",
          fixes: safeFix("Remove the spaces", rewrite(scalar, gap, "=")),
        };
      }
      const value = fault.after && { start: fault.after.value.start, end: fault.end };
      const text = value && scalar.value.slice(value.start, value.end).trim();
      if (!value || !text || !["description", "default", "enum"].includes(fault.after.key.text) || /["|]/.test(text)) {
        return {
          message: `${code(word)} is no marker: each is written \`key=value\`, with double quotes round a value that has spaces.`,
        };
      }
      const quoted = `"${text.replace(/^'(.*)'$/s, "$1")}"`;
      return {
        message: `A marker's value ends at the first space unless it is in double quotes, so ${code(word)} is left over.`,
        fixes: (fault.after.key.text === "description" ? safeFix : unsafeFix)(
          "Quote the value",
          rewrite(scalar, value, quoted),
        ),
      };
    }
    default:
      return undefined;
  }
}

const TYPE_WORDS: Readonly<Record<string, string>> = { array: "a list", string: "a `string`", integer: "an `integer`" };

function* describeProblem(problem: Problem, release: Release): Generator<Report> {
  if (!("marker" in problem)) return;
  const { scalar, marker } = problem;
  const { key, value } = marker;
  if (problem.problem === "marker-value") {
    const suggestion = nearest(value.text, MARKERS.get(key.text)?.values ?? []);
    yield {
      range: partOf(scalar, value.text ? value : marker),
      message: `${code(key.text)} ${problem.reason}.`,
      fixes: respell(value.text, suggestion, (text) => rewrite(scalar, value, text)),
    };
  } else if (problem.problem === "misplaced-marker") {
    yield {
      range: partOf(scalar, key),
      message: `${code(key.text)} works only on ${series(
        problem.on.map((type) => TYPE_WORDS[type] ?? type),
        "or",
      )}.`,
    };
  } else if (key.text.startsWith("|")) {
    const bar = { start: key.start, end: key.start + 1 };
    yield {
      range: partOf(scalar, bar),
      ...describeFault(scalar, { fault: "second-bar", ...bar }),
      message: "Only the first `|` separates.",
    };
  } else {
    const later = MARKERS.has(key.text);
    const suggestion = later ? undefined : nearest(key.text, MARKERS.keys());
    const hint =
      key.text === "optional" ? " A field is optional unless it has `required=true`." : advice(suggestion, [], "");
    yield {
      range: partOf(scalar, key.text ? key : marker),
      message: `kro${later ? ` ${release.version}` : ""} has no marker ${code(key.text)}.${hint}`,
      fixes: respell(key.text, suggestion, (text) => rewrite(scalar, key, text)),
      acceptedBy: (other) => later && !other.absentMarkers.includes(key.text),
    };
  }
}
