import ts from "typescript";
import { replace } from "../../text/edit";
import { type Fix, unsafeFix } from "../../text/finding";
import type { Range } from "../../text/range";
import { capitalised } from "../../text/words";
import { faultsOf } from "../values/derived";
import type { Machine } from "../values/frame";
import type { Located } from "../values/paths";
import { rangeOf } from "../values/places";
import type { Shape } from "../values/shape";
import { holdsComments, isInside, isReturned, returnOf, wrapped } from "../values/syntax";
import type { Entry, Ref, Resource, Run } from "../values/types";
import { isRef, stringOf } from "../values/values";
import { celCall } from "./cel-expr";
import { importing } from "./imports";
import { insertBefore, stringSource } from "./source";
import { toCel } from "./to-cel";
import { shapeType, typeArguments, valueType } from "./type-text";

/** A field of the status, with its declared type. */
export interface Leaf extends Located {
  readonly shape: Shape;
  readonly run: Run;
}

/** The `return` before which a fix can add a resource. */
function statementOf({ node, run }: Leaf): ts.Node | undefined {
  const statement = returnOf(node);
  const inBlock = statement && ts.isReturnStatement(statement) && ts.isBlock(statement.parent) && isReturned(node, run);
  return inBlock && !run.composition.buildStatus ? statement : undefined;
}

/** The field's new value. In `{ url }`, it needs its key too. */
function rewritten({ node }: Leaf, text: string) {
  const { parent } = wrapped(node);
  if (ts.isShorthandPropertyAssignment(parent)) return replace(rangeOf(node), `${node.getText()}: ${text}`);
  return ts.isPropertyAssignment(parent) ? replace(rangeOf(node), text) : undefined;
}

/** Keeps a string in a ConfigMap, from which the status may read it. */
export function configMapFix(leaf: Leaf, refs: readonly Ref[]): Fix[] {
  const { value, node, path, shape } = leaf;
  const isString =
    stringOf(value) !== undefined ||
    value.kind === "text" ||
    (isRef(value) && value.shape.kind === "string" && (!value.optional || value.defaulted));
  const words = path.map(String).filter((key) => /^[a-z][a-zA-Z\d]*$/.test(key));
  const file = node.getSourceFile();
  const id = `status${words.map(capitalised).join("")}`;
  const [cel, factory] = [importing("Cel", file), importing("configMap", file)];
  const expr = (type: string) => `${cel.local}.expr${typeArguments(type, file)}`;
  const read = rewritten(
    leaf,
    `${expr(shape.kind === "string" ? shapeType(shape) : valueType(value))}('${id}.data.value')`,
  );
  const statement = statementOf(leaf);
  if (!isString || faultsOf(value).length + refs.length > 0 || !statement || !read || words.length < path.length)
    return [];
  const name = `${expr("string")}('schema.metadata.name + "-status-${words.join("-").toLowerCase()}"')`;
  const declaration = `${factory.local}({ id: '${id}', metadata: { name: ${name} }, data: { value: ${node.getText()} } });`;
  return unsafeFix("Keep it in a ConfigMap, and read it from there", [
    ...cel.edits,
    ...factory.edits,
    insertBefore(statement, declaration),
    read,
  ]);
}

/** A read of a Namespace: by a reference, or by its id in CEL text. */
export type NamespaceRead = { readonly ref: Ref } | { readonly range: Range | undefined; readonly node: ts.Node };

/** A hoisted Namespace is still there to be observed. */
export function observeNamespaceFix(
  leaf: Leaf,
  { id }: Resource,
  name: Entry | undefined,
  read: NamespaceRead,
  values: Machine["values"],
): Fix[] {
  const { node, run, shape } = leaf;
  const [statement, file] = [statementOf(leaf), node.getSourceFile()];
  const nameSource = statement && name && stringSource(name, statement, run);
  if (!statement || !nameSource || !id || holdsComments(node)) return [];
  const observed = `observed${capitalised(id)}`;
  const factory = importing("externalRef", file);
  const declaration = `${factory.local}({ id: '${observed}', apiVersion: 'v1', kind: 'Namespace', metadata: { name: ${nameSource} } });`;
  const exists = run.rendering.resources.some((each) => each.id === observed);
  const offer = (...edits: Fix["edits"]) =>
    unsafeFix("Read it through an `externalRef`", [
      ...edits,
      ...(exists ? [] : [...factory.edits, insertBefore(statement, declaration)]),
    ]);
  if (!("ref" in read))
    return read.range && isInside(read.node, statement.parent) ? offer(replace(read.range, observed)) : [];
  const given = new Map(
    [...values].flatMap(([each, value]) => {
      const ref = value.via ?? (isRef(value) ? value : undefined);
      const isRead = ref?.resource === read.ref.resource && ref?.path.every((key) => /^\w+$/.test(key));
      return ref && isRead ? [[each, [[observed, ...ref.path].join(".")]] as const] : [];
    }),
  );
  const parts = toCel(node, { values, given });
  const call = parts && celCall(parts, shapeType(shape), file);
  const edit = call && rewritten(leaf, call.text);
  return edit ? offer(...call.edits, edit) : [];
}
