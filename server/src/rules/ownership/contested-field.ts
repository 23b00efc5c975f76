import { Written } from "../../kro/model/written";
import { memberOf, type Schema } from "../../kube/schema/schema";
import type { Range } from "../../text/range";
import { code } from "../../text/words";
import { entryAt, headOf, type Path, pathText } from "../../yaml/tree";
import type { Rule } from "../rule";

export const contestedField: Rule = {
  id: "ownership/contested-field",
  severity: "warning",
  summary: "A patch sets a field that a template or another patch of the Graph sets too.",
  check: {
    *graph(graph) {
      const { resources } = graph.source;
      if (!resources.some(({ role }) => role === "patch")) return;
      const writers = (wanted: string) =>
        resources.filter(({ role }) => role === wanted).map((each) => new Written(graph, each, each.body));
      const earlier = writers("template");
      for (const patch of writers("patch")) {
        for (const rival of earlier.filter((each) => isSameObject(each, patch))) {
          const [own, other] = [code(patch.resource.path), code(rival.resource.path)];
          for (const { path, here, there } of common(patch, rival, graph.definitionOf(patch.resource)?.schema, [])) {
            // The API server drops the status of an object that is applied whole.
            if (path[0] === "status" && rival.resource.role === "template") continue;
            const outcome = path[0] === "status" ? "each overwrites the other" : "kro reports a conflict";
            yield {
              range: here,
              message: `${own} and ${other} both set ${code(pathText(path))} of one ${patch.resource.gvk?.kind}. Whenever their values differ, ${outcome}. Set it in one of them.`,
              related: [{ range: there, message: `${other} sets it here.` }],
            };
          }
        }
        earlier.push(patch);
      }
    },
  },
};

function isSameObject(a: Written, b: Written): boolean {
  const [first, second] = [a.resource, b.resource];
  if (!first.gvk || first.gvk.group !== second.gvk?.group || first.gvk.kind !== second.gvk.kind) return false;
  const [name, namespace] = [a.at("metadata", "name"), a.namespace()];
  // In another scope, or over other lists, the same words may name other objects.
  const surroundings = ({ resource: { parent, iterators } }: Written) =>
    JSON.stringify([parent?.path, iterators.map(({ name, field }) => [name, field?.scalar.value])]);
  const place = a.at("metadata", "namespace");
  const isFixed = typeof name.text === "string" && (place.absent || typeof place.text === "string");
  const isComparable = isFixed || surroundings(a) === surroundings(b);
  const isNamesake = name.equals(b.at("metadata", "name")) && namespace !== undefined && namespace === b.namespace();
  return isComparable && isNamesake && a.coexistsWith(b);
}

const IDENTITY = /^(apiVersion|kind|metadata\.(name|namespace))$/;

interface Common {
  readonly path: Path;
  readonly here: Range;
  readonly there: Range;
}

/** The fields that both set, as server-side apply merges maps and lists. Nothing below what an expression makes. */
function* common(
  a: Written,
  b: Written,
  schema: Schema | undefined,
  path: Path,
  keys?: [Range, Range],
): Generator<Common> {
  if (!a.node || !b.node || a.absent || b.absent || IDENTITY.test(path.join("."))) return;
  const both = (kind: string) => a.node?.kind === kind && b.node?.kind === kind;
  const mergeKeys = schema?.["x-kubernetes-list-map-keys"];
  if (both("map") && schema?.["x-kubernetes-map-type"] !== "atomic") {
    for (const name of a.keys) {
      const [own, other] = [entryAt(a.node, name), entryAt(b.node, name)];
      if (own && other)
        yield* common(a.at(name), b.at(name), schema && memberOf(schema, name), [...path, name], [own.key, other.key]);
    }
  } else if (both("list") && mergeKeys) {
    const isSameItem = (own: Written, other: Written) =>
      mergeKeys.every((key) => (own.at(key).absent && other.at(key).absent) || own.at(key).equals(other.at(key)));
    for (const [at, item] of a.items.entries()) {
      const other = b.items.find((each) => isSameItem(item, each));
      const inner = other ? [...common(item, other, schema?.items, [...path, at])] : [];
      yield* inner.filter((each) => !mergeKeys.includes(String(each.path[path.length + 1])));
    }
  } else if (isOneValue(a, b, schema)) {
    yield { path, here: keys?.[0] ?? headOf(a.node), there: keys?.[1] ?? headOf(b.node) };
  }
}

function isOneValue(a: Written, b: Written, schema: Schema | undefined): boolean {
  if (schema?.type === "object") return schema["x-kubernetes-map-type"] === "atomic";
  if (schema?.type === "array") return (schema["x-kubernetes-list-type"] ?? "atomic") === "atomic";
  return !!schema?.type || [a, b].some(({ text }) => typeof text === "string");
}
