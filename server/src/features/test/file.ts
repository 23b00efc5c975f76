import { dirname, resolve } from "node:path";
import * as v from "valibot";
import { FileError } from "../../host/errors";
import { asData, type Data, exactValue } from "../../kro/render/data";
import { locateIssue } from "../../project/shape-issues";
import type { Workspace } from "../../project/workspace";
import { emptyAt, type Range } from "../../text/range";
import { code } from "../../text/words";
import {
  asMapping,
  headOf,
  isNull,
  isText,
  itemsOf,
  type Mapping,
  type Node,
  nodeAt,
  textAt,
  toPlain,
} from "../../yaml/tree";
import { objectsIn, parseWhole, readObjects, sayAt } from "../render/inputs";
import type { Scenario } from "../render/scenario";
import { CaseFileShape, FORMAT_VERSION, validKeys } from "./format";

export interface TestCase {
  readonly name: string;
  readonly node: Mapping;
  readonly expected: Data;
}

export interface CaseFile {
  readonly path: string;
  readonly text: string;
  /** The path of the RGD's file. */
  readonly rgd: string;
  readonly cases: readonly TestCase[];
}

/** Throws a `FileError` that lists every mistake in the file. */
export function readCaseFile(path: string, text: string): CaseFile {
  const refusal = (...problems: { range: Range; message: string }[]) =>
    new FileError(problems.map(({ range, message }) => sayAt(path, text, range, message)).join("\n"));
  const { documents, repeatedKeys } = parseWhole(path, text);
  const [root, extra] = documents.filter((document) => !isNull(document));
  if (!root || extra) {
    const message = "A case file is one YAML document, with `version`, `rgd` and `cases`.";
    throw refusal({ range: extra ? headOf(extra) : emptyAt(0), message });
  }
  const version = nodeAt(root, "version");
  if (version && Number(toPlain(version)) > FORMAT_VERSION) {
    throw refusal({ range: version, message: `This kro-analyzer reads case files up to version ${FORMAT_VERSION}.` });
  }
  if (repeatedKeys.length > 0) {
    throw refusal(...repeatedKeys.map(({ kept }) => ({ range: kept.key, message: `${code(kept.name)} is repeated.` })));
  }
  const { success, output, issues } = v.safeParse(CaseFileShape, toPlain(root));
  if (!success) throw refusal(...issues.map((issue) => locateIssue(root, issue, "A case file", validKeys)));
  const cases = itemsOf(nodeAt(root, "cases"))
    .flatMap((item) => asMapping(item) ?? [])
    .map((node) => ({
      name: String(toPlain(nodeAt(node, "name"))),
      node,
      expected: asData(exactValue(nodeAt(node, "expect"))),
    }));
  const twin = cases.find(({ name }, at) => cases.findIndex((other) => other.name === name) < at);
  if (twin) throw refusal({ range: headOf(twin.node), message: `Another case is named ${code(twin.name)}.` });
  return { path, text, rgd: resolve(dirname(path), output.rgd), cases };
}

export function scenarioOf(workspace: Workspace, { path }: CaseFile, { node }: TestCase): Scenario {
  const read = (source: Node | undefined) => {
    if (isText(source)) return readObjects(workspace, resolve(dirname(path), source.value));
    return source ? objectsIn(path, source) : [];
  };
  const [instance, observed] = [nodeAt(node, "instance"), nodeAt(node, "observed")];
  return {
    candidates: instance && read(instance),
    graph: textAt(node, "graph")?.value,
    origin: instance ? "`instance`" : "`graph`",
    observed: observed && itemsOf(observed).flatMap(read),
  };
}
