import { type Expr, walk } from "../cel/ast";
import type { Type } from "../cel/types";
import type { TypedRgd } from "../kro/model/typed-rgd";
import { SchemaStruct } from "../kube/schema/cel-types";
import { propertyOf, type Schema } from "../kube/schema/schema";
import type { Range } from "../text/range";
import { entryAt, isText, type Scalar } from "../yaml/tree";
import { type Embedded, embeddedIn, inSource } from "./embedded";
import { propertyIn, selectedType } from "./names";
import { type Declared, declaredBy, fieldOfKind, fieldOfProperty, isSame, keysWithSchemas } from "./occurrences";

/** A place that may use a name, and that a rename cannot change safely. */
export interface Doubt {
  readonly path: string;
  readonly range: Range;
  /** A clause, such as "it is a Helm template". */
  readonly reason: string;
}

/** These see an object's keys as data. */
const UNTYPING = new Set(["dyn", "marshal", "merge"]);

/** Where an RGD depends on a field without spelling its name. */
export function indirectUses(rgd: TypedRgd, path: string, declared: Declared): Doubt[] {
  const is = (other: Declared | undefined) => other !== undefined && isSame(other, declared);
  const own = (key: Scalar | undefined) => key && declaredBy("field", key, path);
  const doubts: Doubt[] = [];

  function has(cel: Embedded, type: Type): boolean {
    const property = propertyIn(cel.scope, type, declared.name);
    if (!property) return false;
    if (property.definition) return is(fieldOfProperty(property));
    return is(own(rgd.simpleSchema.declarations.get(property.schema)?.entry.key));
  }

  function holds(cel: Embedded, type: Type | undefined, seen = new Set<Schema>()): boolean {
    if (type?.kind === "list") return holds(cel, type.element, seen);
    if (type?.kind === "map" || type?.kind === "optional") return holds(cel, type.value, seen);
    if (!(type instanceof SchemaStruct) || seen.has(type.schema)) return false;
    seen.add(type.schema);
    return has(cel, type) || type.fieldNames().some((name) => holds(cel, type.field(name), seen));
  }

  for (const cel of embeddedIn(rgd)) {
    const doubt = (node: Expr, reason: string) => doubts.push({ path, range: inSource(cel, node), reason });
    const whole = (node: Expr) =>
      holds(cel, cel.checked.types.get(node)) && doubt(node, "it passes on a whole object that has the field");
    const position = cel.scope.field?.position;
    if (position === "template" || position === "status") whole(cel.root);
    walk(cel.root, (node) => {
      if (node.kind === "index" && has(cel, selectedType(cel, node.operand))) doubt(node, "its key is computed");
      if (node.kind !== "call" || !UNTYPING.has(node.name.text)) return;
      for (const operand of [node.target ?? [], node.args].flat()) whole(operand);
    });
  }

  for (const resource of rgd.source.resources) {
    const definition = rgd.definitionOf(resource);
    const [spec, schema] = [entryAt(resource.body, "spec"), definition && propertyOf(definition.schema, "spec")];
    if (definition?.origin.source !== "rgd" || !spec || !schema) continue;
    const isField = (part: Schema) => is(fieldOfKind(definition, part));
    for (const [{ value }, part] of [[spec, schema] as const, ...keysWithSchemas(spec.value, schema)]) {
      for (const each of value.kind === "list" ? value.items : [value]) {
        if (isText(each) && each.value.includes("${") && [...partsBelow(part)].some(isField))
          doubts.push({ path, range: each, reason: "an expression computes the keys" });
      }
    }
  }
  return doubts;
}

function partsBelow({ properties = {}, items, additionalProperties }: Schema, found = new Set<Schema>()): Set<Schema> {
  for (const part of [...Object.values(properties), items, additionalProperties]) {
    if (typeof part === "object" && !found.has(part)) partsBelow(part, found.add(part));
  }
  return found;
}
