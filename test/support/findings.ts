import { join } from "node:path";
import { expect } from "vitest";
import { check } from "../../server/src/api";
import { Workspace } from "../../server/src/project/workspace";
import { applyEdits } from "../../server/src/text/edit";
import { folder } from "./files";
import { testHost } from "./host";

export function dedent(text) {
  const lines = text.replace(/^\n/, "").trimEnd().split("\n");
  const margin = Math.min(...lines.filter((line) => line.trim()).map((line) => line.search(/\S/)));
  return `${lines.map((line) => line.slice(margin)).join("\n")}\n`;
}

const indent = (text, by) => text.replace(/^(?=.)/gm, " ".repeat(by));

// Fixtures share their spec fields, and each reads only a few.
const SPARE_FIELDS = " # kro-analyzer-ignore-file structure/unused-field";
const HEAD = `apiVersion: kro.run/v1alpha1${SPARE_FIELDS}\nkind: ResourceGraphDefinition\nmetadata:\n  name: app\nspec:\n`;

/** A fixture whose unread spec fields are reported. */
export const strict = (text) => text.replaceAll(SPARE_FIELDS, "");

/** A whole RGD from what stands under its `spec`. The schema gets a version and the kind `App` if it has neither. */
export function rgd(spec) {
  const body = dedent(spec);
  const schema = /^«?schema»?:\n(?: .*\n)*/m.exec(body)?.[0];
  const identity = "schema:\n  apiVersion: v1alpha1\n  kind: App\n";
  if (schema && /^ {2}«?(apiVersion|kind)/m.test(schema)) return HEAD + indent(body, 2);
  return HEAD + indent(schema ? body.replace(/^schema:\n/m, identity) : identity + body, 2);
}

/** Takes out the `«` and `»` marks, and gives the ranges that they enclosed. */
export function unmark(marked) {
  const ranges = [];
  let text = "";
  for (const part of marked.split(/([«»])/)) {
    if (part === "«") ranges.push({ start: text.length });
    else if (part === "»") ranges.at(-1).end = text.length;
    else text += part;
  }
  return { text, ranges };
}

/** A real workspace on disk. `options` are those of `Workspace`, and `files` its other files. */
export async function analyse(text, { name = "rgd.yaml", files = {}, ...options } = {}) {
  const root = folder({ ...files, [name]: text });
  const workspace = new Workspace(testHost(), () => ({ root, ...options }));
  const path = join(root, name);
  const analysis = await check(workspace, path);
  return { workspace, root, path, analysis, findings: analysis?.findings ?? [] };
}

const marking = (text, ranges) =>
  applyEdits(
    text,
    ranges.flatMap(({ start, end }) => [
      { range: { start, end: start }, text: "«" },
      { range: { start: end, end }, text: "»" },
    ]),
  );

/**
 * Expects one finding for each marked range, in order, and no other. An expectation is a rule id, or has `rule` and
 * any of `severity`, `message` (a part of it) and `becomes` (text that the file holds after the first fix).
 * Every fix must clear its finding, keep the comments, and add no error.
 */
export async function expectFindings(marked, expected, options = {}) {
  const { text, ranges } = unmark(marked);
  const { analysis, findings, workspace, path } = await analyse(text, options);
  expect(analysis, "the file was not checked at all").toBeDefined();
  const wanted = expected.map((each) => (typeof each === "string" ? { rule: each } : each));
  const said = findings.map(({ rule, message }) => `${rule}: ${message}`).join("\n");
  expect(
    findings.map(({ rule }) => rule),
    said,
  ).toEqual(wanted.map(({ rule }) => rule));
  expect(
    marking(
      text,
      findings.map(({ range }) => range),
    ),
  ).toBe(marking(text, ranges));
  for (const [index, finding] of findings.entries()) {
    const { severity = finding.severity, message = "", becomes } = wanted[index];
    expect(finding.severity).toBe(severity);
    expect(finding.message).toContain(message);
    const results = finding.fixes.map(({ edits }) => applyEdits(text, edits));
    if (becomes !== undefined) expect(results[0] ?? "no fix").toContain(becomes);
    for (const fixed of results) {
      workspace.setText(path, fixed);
      const after = (await check(workspace, path)).findings;
      const tally = (list, keep) => list.filter(keep).length;
      const sameRule = ({ rule }) => rule === finding.rule;
      const otherError = (each) => each.severity === "error" && !sameRule(each);
      expect(tally(after, sameRule), fixed).toBeLessThan(tally(findings, sameRule));
      expect(tally(after, otherError), fixed).toBeLessThanOrEqual(tally(findings, otherError));
      for (const comment of text.match(/(?<=^|\s)# .*/gm) ?? []) expect(fixed).toContain(comment.trim());
    }
  }
  return findings;
}

export const expectClean = (text, options = {}) => expectFindings(text, [], options);
