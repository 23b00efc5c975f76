import type ts from "typescript";
import { code } from "../../../text/words";
import { optionalFix } from "../../fixes/rewrites";
import type { Field, Shape } from "../../values/shape";
import type { Fault } from "../../values/types";
import { NULLABLE } from "../library/arktype";

const MOST_FIELDS = 5000;

/** The fields of the spec whose type TypeKro will not write as SimpleSchema. */
export function specFieldFaults(spec: Shape, node: ts.Node): Fault[] {
  const found: { shape: Shape; path: string; source?: Field["source"]; isItem?: boolean; isFreeForm?: boolean }[] = [
    { shape: spec, path: "spec" },
  ];
  for (const { shape, path, source, isItem, isFreeForm } of found) {
    if (found.length > MOST_FIELDS) break;
    if ("element" in shape) found.push({ shape: shape.element, path, source, isItem: true, isFreeForm });
    if (shape.kind === "object")
      for (const [name, field] of shape.fields)
        found.push({ ...field, path: `${path}.${name}`, isFreeForm: isFreeForm || isItem });
  }
  return found.flatMap(({ shape, path, source, isFreeForm }): Fault[] => {
    const { refusal } = shape;
    // An object in a list or map is written as `object`, so its patterns are never looked at.
    if (!refusal || (isFreeForm && shape !== NULLABLE)) return [];
    const effect = `Rendering throws, because ${code(path)} ${refusal}`;
    const fixes = () => optionalFix(source);
    return [
      {
        kind: "unsupported-type",
        node: source?.node ?? node,
        effect,
        refs: [],
        rejected: true,
        onlyAlone: true,
        fixes,
      },
    ];
  });
}
