import ts from "typescript";
import { insert, replace } from "../../text/edit";
import { type Fix, unsafeFix } from "../../text/finding";
import { indentAt, lineBreakOf } from "../../text/lines";
import { faultsOf } from "../values/derived";
import type { Located } from "../values/paths";
import { rangeOf } from "../values/places";
import { isReturned, returnOf, wrapped } from "../values/syntax";
import type { Ref, Run } from "../values/types";
import { isRef, stringOf } from "../values/values";
import { importing } from "./imports";
import { typeArguments, valueType } from "./type-text";

/** Keeps a string in a ConfigMap, from which the status may read it. */
export function configMapFix({ value, node, path }: Located, refs: readonly Ref[], run: Run): Fix[] {
  const statement = returnOf(node);
  const isString =
    stringOf(value) !== undefined ||
    value.kind === "text" ||
    (isRef(value) && value.shape.kind === "string" && !value.optional);
  const plainly =
    isString && faultsOf(value).length + refs.length === 0 && ts.isPropertyAssignment(wrapped(node).parent);
  const words = path.map(String).filter((key) => /^[a-z][a-zA-Z\d]*$/.test(key));
  const inBlock = statement && ts.isReturnStatement(statement) && ts.isBlock(statement.parent) && isReturned(node, run);
  if (!plainly || !inBlock || words.length < path.length || run.composition.buildStatus) return [];
  const file = node.getSourceFile();
  const id = `status${words.map((word) => word.slice(0, 1).toUpperCase() + word.slice(1)).join("")}`;
  const [cel, factory] = [importing("Cel", file), importing("configMap", file)];
  const expr = (type: string) => `${cel.local}.expr${typeArguments(type, file)}`;
  const type = valueType(value);
  const name = `${expr("string")}('schema.metadata.name + "-status-${words.join("-").toLowerCase()}"')`;
  const declaration = `${factory.local}({ id: '${id}', metadata: { name: ${name} }, data: { value: ${node.getText()} } });`;
  return unsafeFix("Keep it in a ConfigMap, and read it from there", [
    ...cel.edits,
    ...factory.edits,
    insert(statement.getStart(), declaration + lineBreakOf(file.text) + indentAt(file.text, statement.getStart())),
    replace(rangeOf(node), `${expr(type)}('${id}.data.value')`),
  ]);
}
