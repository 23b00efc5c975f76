import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { check } from "../../server/src/api";
import { parse } from "../../server/src/cel/parser";
import { canonical } from "../../server/src/kro/model/guards";
import { MORE_KEY, UNKNOWN_NAME } from "../../server/src/kro/read/emitted";
import { readManifests } from "../../server/src/kro/read/file";
import { findInterpolations } from "../../server/src/kro/read/interpolation";
import { rgdsOf } from "../../server/src/project/analysis";
import { Workspace } from "../../server/src/project/workspace";
import { textAt, toPlain } from "../../server/src/yaml/tree";
import { SHARED } from "../support/files";
import { testHost } from "../support/host";

const CLEAN = ["cases/typekro", "cases/typekro-more"].flatMap((set) =>
  JSON.parse(readFileSync(join(SHARED, set, "index.json"), "utf8"))
    .filter(({ faults }) => faults.length === 0)
    .map((each) => join(SHARED, set, each.case))
    .filter((folder) => existsSync(join(folder, "rendered.yaml"))),
);

/** Spaces, quotes and spare parentheses in CEL make no difference. */
const meaningOf = (value) =>
  typeof value === "string"
    ? findInterpolations(value).found.reduceRight(
        (text, { start, end }) =>
          `${text.slice(0, start)}\${${canonical(parse(value.slice(start + 2, end - 1)).root)}}${text.slice(end)}`,
        value,
      )
    : value;

const childrenOf = (node) => {
  if (node?.kind === "map") return new Map([...node.entries].map(([key, { value }]) => [key, value]));
  return new Map(node?.items?.map((item, index) => [textAt(item, "id")?.value ?? index, item]));
};

/** Each scalar of either tree, as equal, unknown to us, or different. */
function* compared(ours, theirs, path, isHidden = false) {
  const unknown = isHidden || ours?.kind === "unreadable" || UNKNOWN_NAME.test(String(ours?.value));
  const [own, other] = [childrenOf(ours), childrenOf(theirs)];
  own.delete(MORE_KEY);
  const keys = new Set([...other.keys(), ...own.keys()]);
  for (const key of keys)
    yield* compared(own.get(key), other.get(key), `${path}.${key}`, unknown || (ours?.damaged && !own.has(key)));
  if (keys.size > 0) return;
  const [a, b] = [toPlain(ours), toPlain(theirs)];
  if (unknown) yield { verdict: "unknown", path };
  else
    yield {
      verdict: JSON.stringify(meaningOf(a)) === JSON.stringify(meaningOf(b)) ? "equal" : "different",
      path,
      a,
      b,
    };
}

test("the RGD of each clean composition is what TypeKro rendered, wherever it is known", async () => {
  const results = [];
  for (const root of CLEAN) {
    const [theirs] = readManifests(readFileSync(join(root, "rendered.yaml"), "utf8")).rgds.slice(-1);
    const analysis = await check(new Workspace(testHost(), () => ({ root })), join(root, "composition.ts"));
    const ours = rgdsOf(analysis).findLast(({ source }) => source.gvk.kind === theirs.gvk.kind);
    results.push(...compared(ours.source.node, theirs.node, root.slice(SHARED.length)));
  }
  const having = (wanted) => results.filter(({ verdict }) => verdict === wanted);
  console.log(`${having("unknown").length} of ${results.length} values in ${CLEAN.length} RGDs are unknown.`);
  expect(having("different")).toEqual([]);
  expect(having("unknown").length / results.length).toBeLessThan(0.02);
});
