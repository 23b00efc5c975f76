import { type Call, type Expr, type Ident, stringConstant, ungroup, walk } from "../../cel/ast";
import { propertyName } from "../../cel/property-names";
import { memberOf, type Schema } from "../../kube/schema/schema";
import { CONDITION_STATUS, CONDITION_TYPE, isCount, spellingsAt } from "../../kube/schema/status-values";
import { cached } from "../../text/memo";
import { nodeAt } from "../../yaml/tree";
import type { Expression, GraphNode } from "../read/node";
import { BUILT_IN_CONDITIONS, definerOf, INSTANCE_STATES } from "./instance-kind";
import { bindingOf } from "./scope";
import type { TypedGraph } from "./typed-graph";
import type { TypedRgd } from "./typed-rgd";

export type Scalar = string | number | boolean;

/** No fewer values than an operand can have. An empty object stands for any value. */
export interface Values {
  readonly members?: readonly Scalar[];
  /** Other values may occur too, though not the members in another letter case. */
  readonly open?: boolean;
  readonly minimum?: number;
  readonly maximum?: number;
}

export function scalarOf(expr: Expr): Scalar | undefined {
  const node = ungroup(expr);
  if (node.kind === "unary" && node.operator === "-") {
    const value = scalarOf(node.operand);
    return typeof value === "number" ? -value : undefined;
  }
  if (node.kind !== "literal" || node.type === "null" || node.type === "bytes") return undefined;
  if (typeof node.value !== "bigint") return node.value;
  return Number.isSafeInteger(Number(node.value)) ? Number(node.value) : undefined;
}

export function allows({ members, open, minimum = -Infinity, maximum = Infinity }: Values, value: Scalar): boolean {
  if (!members) return typeof value !== "number" || (minimum <= value && value <= maximum);
  const folded = (each: Scalar) => String(each).toLowerCase();
  return members.includes(value) || (!!open && !members.some((member) => folded(member) === folded(value)));
}

function union(a: Values, b: Values): Values {
  if (a.members && b.members) return { members: [...new Set([...a.members, ...b.members])], open: a.open || b.open };
  const ends = [a, b].flatMap(({ members, minimum = -Infinity, maximum = Infinity }) => members ?? [minimum, maximum]);
  return ends.every((end) => typeof end === "number") ? { minimum: Math.min(...ends), maximum: Math.max(...ends) } : {};
}

/** A field of the instance or of a resource. */
interface Place {
  readonly schema: Schema | undefined;
  readonly resource?: GraphNode;
  readonly path: readonly string[];
}

const ITEM = "[]";
const step = (place: Place | undefined, name: string): Place | undefined =>
  place && {
    resource: place.resource,
    schema: place.schema && (name === ITEM ? place.schema.items : memberOf(place.schema, name)),
    path: [...place.path, name],
  };

// RGDs may use each other's kinds in a circle.
const DEEPEST_NESTING = 4;

/** What the parts of one sound expression can give, by the schemas and by what Kubernetes and kro write. */
export class PossibleValues {
  constructor(
    private readonly graph: TypedGraph,
    private readonly expression: Expression,
    private readonly nesting = 0,
  ) {}

  /** Each test around an operand asks again. */
  readonly of: (expr: Expr) => Values = cached((expr: Expr): Values => {
    const node = ungroup(expr);
    const scalar = scalarOf(node);
    if (scalar !== undefined) return { members: [scalar] };
    if (node.kind === "conditional") return union(this.of(node.whenTrue), this.of(node.whenFalse));
    if (node.kind !== "call") return this.at(this.placeOf(node));
    const [first, second] = node.target ? [node.target, ...node.args] : node.args;
    if (!first) return {};
    if (node.name.text === "orValue" && second) return union(this.of(first), this.of(second));
    if (node.name.text !== "size") return {};
    const schema = this.placeOf(first)?.schema;
    return { minimum: schema?.minItems ?? schema?.minLength ?? 0, maximum: schema?.maxItems ?? schema?.maxLength };
  });

  ofItems(list: Expr): Values {
    return this.at(this.itemOf(list));
  }

  private at(place: Place | undefined): Values {
    if (!place) return {};
    const { schema, resource } = place;
    const path = place.path.join(".");
    if (schema?.enum) return { members: schema.enum.filter((each): each is Scalar => typeof each !== "object") };
    const child = resource && definerOf(this.graph.definitionOf(resource))?.rgd;
    const written = child ? this.writtenBy(child, path) : resource?.gvk && spellingsAt(resource.gvk, path);
    const counts = resource && schema?.type === "integer" && isCount(path);
    return written ?? { minimum: schema?.minimum ?? (counts ? 0 : undefined), maximum: schema?.maximum };
  }

  /** What kro writes into the status of an instance of `child`. */
  private writtenBy(child: TypedRgd, path: string): Values | undefined {
    const { output, statusFields, file } = child.source;
    if (file.damage.length > 0 || this.nesting > DEEPEST_NESTING) return undefined;
    if (path === "status.state") return nodeAt(output, "state") ? undefined : { members: INSTANCE_STATES };
    if (path === "status.conditions.[].status") return { ...CONDITION_STATUS, open: !!nodeAt(output, "conditions") };
    if (path === CONDITION_TYPE) {
      const own = statusFields.filter((field) => field.path[0] === "conditions").map(({ whole }) => typeMadeBy(whole));
      return own.every((type) => type !== undefined) ? { members: [...BUILT_IN_CONDITIONS, ...own] } : undefined;
    }
    const source = statusFields.find((field) => `status.${field.path.join(".")}` === path)?.whole;
    if (!source || !child.isSound(source)) return undefined;
    return new PossibleValues(child, source, this.nesting + 1).of(source.parsed.root);
  }

  private placeOf(expr: Expr): Place | undefined {
    const node = ungroup(expr);
    if (node.kind === "select") return step(this.placeOf(node.operand), propertyName(node.field.text));
    if (node.kind === "ident") return this.placeNamed(node);
    if (node.kind !== "index") return undefined;
    const key = stringConstant(node.index);
    return key === undefined ? this.itemOf(node.operand) : step(this.placeOf(node.operand), key);
  }

  private itemOf(list: Expr): Place | undefined {
    const node = ungroup(list);
    if (node.kind === "call" && node.target) {
      const last = node.args.at(-1);
      const { text } = node.name;
      if (text === "map") return last && this.placeOf(last);
      const fallsBackToNone = text === "orValue" && last?.kind === "list" && last.elements.length === 0;
      return text === "filter" || fallsBackToNone ? this.itemOf(node.target) : undefined;
    }
    const resource =
      node.kind === "ident" && !this.declarationOf(node)
        ? this.graph.source.scopeOf(this.expression.field.resource).lookup(node.name)
        : undefined;
    return resource?.collection ? this.objectOf(resource) : step(this.placeOf(node), ITEM);
  }

  private placeNamed(name: Ident): Place | undefined {
    const declaration = this.declarationOf(name);
    if (declaration) return this.placeBound(declaration);
    const binding = bindingOf(name.name, this.expression.field, this.graph);
    switch (binding?.kind) {
      case "schema":
        return { schema: { properties: { spec: this.graph.spec ?? {} } }, path: [] };
      case "each":
        return this.objectOf(binding.resource);
      case "resource":
        return binding.resource.collection ? undefined : this.objectOf(binding.resource);
      case "iterator": {
        const list = binding.resource.iterators.find((each) => each.name === binding.name)?.field?.whole;
        if (!list || list === this.expression || !this.graph.isSound(list)) return undefined;
        return new PossibleValues(this.graph, list, this.nesting).itemOf(list.parsed.root);
      }
      default:
        return undefined;
    }
  }

  private placeBound(declaration: Ident): Place | undefined {
    let macro: Call | undefined;
    walk(this.expression.parsed.root, (node, parent) => {
      if (node === declaration && parent?.kind === "call") macro = parent;
    });
    if (!macro?.target) return undefined;
    const [, second] = macro.args;
    if (macro.name.text === "bind") return second && this.placeOf(second);
    // Of two variables, the first is an index or a key.
    const { locals } = this.graph.checked(this.expression);
    const isKey = second !== declaration && locals.some((local) => local.declaration === second);
    return isKey ? undefined : this.itemOf(macro.target);
  }

  private declarationOf(name: Ident): Ident | undefined {
    return this.graph.checked(this.expression).bindings.get(name);
  }

  private objectOf(resource: GraphNode): Place {
    return { resource, schema: this.graph.definitionOf(resource)?.schema, path: [] };
  }
}

/** The type of a custom condition, where it is written out. */
export function typeMadeBy(expression: Expression | undefined): string | undefined {
  const call = expression && ungroup(expression.parsed.root);
  const [fields] = call?.kind === "call" && call.name.text === "newCondition" ? call.args : [];
  const entries = fields?.kind === "map" ? fields.entries : [];
  return stringConstant(entries.find(({ key }) => key.kind === "ident" && key.name === "type")?.value);
}
