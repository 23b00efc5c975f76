import { dirname, resolve } from "node:path";
import { namesInAssertion } from "../../ide/assertions";
import { declaredBy, type Names, type Occurrence, objectKeys, occurrence, statusKeys } from "../../ide/occurrences";
import { instanceKind } from "../../kro/model/instance-kind";
import type { TypedGraph } from "../../kro/model/typed-graph";
import { TypedRgd } from "../../kro/model/typed-rgd";
import { wellFormedGvk } from "../../kro/read/node";
import type { KindDefinition } from "../../kube/schema/catalog";
import type { Workspace } from "../../project/workspace";
import type { Range } from "../../text/range";
import { orMessage } from "../../text/user-error";
import { parseYaml } from "../../yaml/parse";
import { asMapping, isText, itemsOf, type Mapping, type Node, nodeAt, textAt } from "../../yaml/tree";
import { analyze } from "../check/file";
import { objectsIn } from "../render/inputs";
import { isInstanceOf, subjectsOf } from "../render/scenario";

/** An object, and what defines its kind. */
export interface Typed {
  readonly node: Mapping;
  readonly definition: KindDefinition | undefined;
}

export interface CaseNames extends Names {
  /** The path of the RGD's file. */
  readonly rgd: string | undefined;
  /** Those written in the case file itself. */
  readonly objects: readonly Typed[];
  /** The kinds that its RGDs define or use. */
  readonly kinds: readonly string[];
  /** The parts of assertions in which a word may or may not be a field. */
  readonly untyped: readonly Range[];
  /** The files that its cases take their instances and observed objects from. */
  readonly inputs: readonly { readonly path: string; readonly role: "instance" | "observed" }[];
}

const ID_LISTS = ["skipped", "waiting", "failed", "refused"];

/** It reads the tree as it stands, so a case with a mistake in its shape is still followed. */
export function caseNames(workspace: Workspace, path: string): CaseNames {
  const yaml = parseYaml(workspace.documents.text(path) ?? "");
  const root = yaml.documents.find(({ kind }) => kind === "map");
  const fileAt = (node: Node | undefined) => (isText(node) ? resolve(dirname(path), node.value) : undefined);
  const rgdPath = fileAt(textAt(root, "rgd"));
  const analysis = rgdPath ? analyze(workspace, rgdPath).result : undefined;
  const rgds = analysis?.manifests?.rgds ?? [];
  const kinds = rgds.flatMap(({ source }) => [source, ...source.resources].flatMap(({ gvk }) => gvk?.kind ?? []));
  const untyped: Range[] = [];
  const names = { path, yaml, rgd: rgdPath, kinds, untyped };
  const [objects, occurrences, inputs]: [Typed[], Occurrence[], CaseNames["inputs"][number][]] = [[], [], []];

  function inline(node: Node | undefined): Mapping[] {
    const found = node?.kind === "map" || node?.kind === "list" ? orMessage(() => objectsIn(path, node)) : [];
    return typeof found === "string" ? [] : found.map((each) => each.node);
  }

  function definitionOf(node: Mapping): KindDefinition | undefined {
    const [gvk, own] = [wellFormedGvk(node), rgds.find((each) => isInstanceOf(each, node))];
    if (own && rgdPath) return instanceKind(own, rgdPath);
    return gvk && workspace.attempt(() => workspace.inputs(rgdPath ?? path).catalog.instanceKind(gvk)).result;
  }

  for (const testCase of itemsOf(nodeAt(root, "cases"))) {
    const [instance, expect] = [nodeAt(testCase, "instance"), nodeAt(testCase, "expect")];
    const [file, observed] = [fileAt(instance), itemsOf(nodeAt(testCase, "observed"))];
    if (file) inputs.push({ path: file, role: "instance" });
    for (const each of observed.flatMap((node) => fileAt(node) ?? [])) inputs.push({ path: each, role: "observed" });
    const written = [instance, ...observed, ...itemsOf(nodeAt(expect, "objects"))].flatMap(inline);
    objects.push(...written.map((node) => ({ node, definition: definitionOf(node) })));
    const candidates = () => (file ? workspace.documents.manifests(file).others : inline(instance));
    const rgd = rgds.length > 1 ? rgds.find((each) => candidates().some((node) => isInstanceOf(each, node))) : rgds[0];
    const named = { candidates: undefined, graph: textAt(testCase, "graph")?.value };
    const graph = (instance ? undefined : subjectsOf(analysis, named)[0]?.graph.fullyTyped) ?? rgd;
    if (!graph || !rgdPath) continue;
    occurrences.push(...expectedNames(expect, graph, rgdPath));
    objects.push(...expectedParts(expect, graph));
    for (const assertion of itemsOf(nodeAt(expect, "assert")).filter(isText)) {
      const found = namesInAssertion(assertion, graph, rgdPath);
      occurrences.push(...found.occurrences);
      untyped.push(...found.untyped);
    }
    untyped.push(...[textAt(expect, "invalid") ?? []].flat());
  }
  occurrences.push(...objects.flatMap(({ node, definition }) => objectKeys(node, definition)));
  return { ...names, objects, occurrences, inputs };
}

function expectedNames(expect: Node | undefined, graph: TypedGraph, path: string): Occurrence[] {
  const found = graph instanceof TypedRgd ? statusKeys(nodeAt(expect, "status"), graph, path) : [];
  for (const item of ID_LISTS.flatMap((key) => itemsOf(nodeAt(expect, key))).filter(isText)) {
    // The id of a nested node names each graph that holds it, too.
    for (let node = graph.source.resource(item.value); node?.idNode; node = node.parent) {
      const part = { start: node.path.length - node.id.length, end: node.path.length };
      found.push(occurrence(declaredBy("resource", node.idNode, path), item, part));
    }
  }
  return found;
}

/** A part of an object need not have an `apiVersion`, so it takes its definition from the resource of its kind. */
function expectedParts(expect: Node | undefined, graph: TypedGraph): Typed[] {
  const parts = ["contains", "absent"].flatMap((key) => itemsOf(nodeAt(expect, key)));
  return parts.flatMap((part) => {
    const node = asMapping(part);
    const resource = graph.source.resources.find(({ gvk }) => gvk && gvk.kind === textAt(node, "kind")?.value);
    return node && resource ? { node, definition: graph.definitionOf(resource) } : [];
  });
}
