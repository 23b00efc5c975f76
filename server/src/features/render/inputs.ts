import { FileError } from "../../host/errors";
import { shownPath } from "../../host/paths";
import { asData, type Data, exactValue } from "../../kro/render/data";
import { type FileAnalysis, rgdsOf } from "../../project/analysis";
import type { Workspace } from "../../project/workspace";
import type { Finding } from "../../text/finding";
import { LineIndex } from "../../text/lines";
import type { Range } from "../../text/range";
import { parseYaml, type YamlFile } from "../../yaml/parse";
import { headOf, isNull, itemsOf, type Mapping, type Node, nodeAt, textAt } from "../../yaml/tree";

/** A Kubernetes object, and where it is written. */
export interface Located {
  readonly path: string;
  readonly node: Mapping;
}

export const dataOf = ({ node }: Located): Data => asData(exactValue(node));

/** `file:line:column: message`. */
export function sayAt(path: string, text: string, { start }: Range, message: string): string {
  const { line, character } = new LineIndex(text).positionAt(start);
  return `${shownPath(path)}:${line + 1}:${character + 1}: ${message}`;
}

/** The same for a finding, which for a composition may stand in a helper. */
export function sayFinding(analysis: FileAnalysis, { path = analysis.path, range, message }: Finding): string {
  return sayAt(path, rgdsOf(analysis)[0]?.source.scripts?.get(path) ?? analysis.text, range, message);
}

/** Throws unless the whole file can be read. */
export function parseWhole(path: string, text: string): YamlFile {
  const file = parseYaml(text);
  if (file.refusal) throw new FileError(`Cannot read ${shownPath(path)}: ${file.refusal}.`);
  const [problem] = file.problems;
  if (problem) throw new FileError(sayAt(path, text, problem.range, problem.message));
  return file;
}

export const readObjects = (workspace: Workspace, path: string): Located[] =>
  parseWhole(path, workspace.documents.requireText(path)).documents.flatMap((node) => objectsIn(path, node));

/** An object, or those of a `List` or a plain list. */
export function objectsIn(path: string, node: Node): Located[] {
  if (isNull(node)) return [];
  const list = (textAt(node, "kind")?.value.endsWith("List") && nodeAt(node, "items")) || node;
  if (list.kind === "list") return itemsOf(list).flatMap((item) => objectsIn(path, item));
  if (node.kind === "map" && textAt(node, "apiVersion") && textAt(node, "kind")) return [{ path, node }];
  throw new FileError(sayAt(path, node.source, headOf(node), "An object needs an `apiVersion` and a `kind`."));
}
