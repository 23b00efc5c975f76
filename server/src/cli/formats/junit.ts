import Builder from "fast-xml-builder";
import { type CaseOutcome, shownPath } from "../../api";
import { printable } from "../terminal";

/** A case file's results, or why it could not be run. */
export interface Suite {
  readonly path: string;
  readonly cases: readonly CaseOutcome[];
  readonly error?: string;
}

/** XML cannot hold these characters, even escaped. */
const legal = (xml: string): string => printable(xml).replace(/[\p{Cs}\ufffe\uffff]/gu, "\ufffd");

const problem = (lines: readonly string[]) => ({ "@_message": lines[0], "#text": lines.join("\n") });

export function junit(suites: readonly Suite[]): string {
  const testsuite = suites.map(({ path, cases, error }) => {
    const file = shownPath(path);
    const named = (name: string) => ({ "@_name": name, "@_classname": file, "@_file": file });
    const testcase = cases.map(({ name, verdict, mismatches, remarks }) => ({
      ...named(name),
      ...(verdict === "failed" && { failure: problem([...mismatches.flatMap(({ lines }) => lines), ...remarks]) }),
    }));
    const errors = error === undefined ? [] : [{ ...named(file), error: problem(error.split("\n")) }];
    return {
      "@_name": file,
      "@_tests": cases.length + errors.length,
      "@_failures": cases.filter(({ verdict }) => verdict === "failed").length,
      "@_errors": errors.length,
      testcase: [...testcase, ...errors],
    };
  });
  // Without the last option, a case named `true` would lose its name.
  const builder = new Builder({
    ignoreAttributes: false,
    format: true,
    suppressEmptyNode: true,
    suppressBooleanAttributes: false,
  });
  return legal(builder.build({ "?xml": { "@_version": "1.0", "@_encoding": "UTF-8" }, testsuites: { testsuite } }));
}
