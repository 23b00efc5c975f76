import { type Call, type Expr, type Select, ungroup, walk } from "../../cel/ast";
import { macroFor } from "../../cel/callee";
import type { Checked } from "../../cel/checked";
import { propertyName } from "../../cel/property-names";
import type { Type } from "../../cel/types";
import { SchemaStruct } from "../../kube/schema/cel-types";
import { cached } from "../../text/memo";
import type { Expression, Field } from "../read/node";
import type { Declaration } from "../read/simpleschema/build";
import { canGive, clausesOf, contradiction, type Guard, guardsFrom, walkGuarded } from "./guards";
import { inclusionOf } from "./inclusion";
import type { TypedGraph } from "./typed-graph";
import type { TypedRgd } from "./typed-rgd";

export interface OptionalRead {
  readonly expression: Expression;
  readonly node: Select;
  readonly parent: Expr | undefined;
  readonly declaration: Declaration;
  /** The objects on the way to it that are optional and unguarded too. */
  readonly holders: Declaration[];
}

/** Tells the calls of an expression that are macros with variables. */
export const macrosIn =
  (graph: TypedGraph, expression: Expression) =>
  (call: Call): boolean =>
    !!macroFor(call, graph.checked(expression).calls.get(call) ?? "", graph.environment)?.variables;

/** Whether a read only asks for a field: `has(a.b)`, `a.?b`, or a later step of such a chain. */
export function isPresenceTest(
  graph: TypedGraph,
  expression: Expression,
  node: Select,
  parent: Expr | undefined,
): boolean {
  const inHas = parent?.kind === "call" && !parent.target && parent.name.text === "has";
  return inHas || node.optional || graph.checked(expression).types.get(node.operand)?.kind === "optional";
}

/**
 * Finds reads of spec fields that an instance may leave out. A field is known by its declaration and not by its
 * path, so a test counts through any iterator or macro variable.
 */
export class OptionalReads {
  private readonly faulty: ReadonlySet<unknown>;

  constructor(private readonly rgd: TypedRgd) {
    this.faulty = new Set(
      rgd.whole.simpleSchema.problems.map((each) => ("entry" in each ? each.entry.value : each.scalar)),
    );
  }

  /** Of `a.b` with both optional, only `b` is a read of its own. */
  unguardedIn(expression: Expression): OptionalRead[] {
    const { rgd } = this;
    const reads: OptionalRead[] = [];
    if (!this.#namesOptional(rgd.checked(expression))) return reads;
    const chains = new Map<Expr, OptionalRead>();
    walkGuarded(expression.parsed.root, macrosIn(rgd, expression), (node, guard, parent) => {
      if (node.kind !== "select") return;
      const optional = isPresenceTest(rgd, expression, node, parent) ? undefined : this.#optional(expression, node);
      const unguarded = optional && !this.#guarded(expression, guard, optional) ? optional : undefined;
      const outer = chains.get(node);
      const read = outer ?? (unguarded && { expression, node, parent, declaration: unguarded, holders: [] });
      if (!read) return;
      chains.set(ungroup(node.operand), read);
      if (!outer) reads.push(read);
      else if (unguarded) outer.holders.push(unguarded);
    });
    return reads;
  }

  /** Most expressions read no optional field at all, and need no search for guards. */
  readonly #namesOptional = cached(({ types }: Checked) =>
    [...types.keys()].some(
      (node) => node.kind === "select" && this.#mayBeAbsent(types.get(node.operand), node.field.text),
    ),
  );

  #declared(owner: Type | undefined, name: string): Declaration | undefined {
    const struct = owner?.kind === "optional" ? owner.value : owner;
    const schema = struct instanceof SchemaStruct ? struct.property(name) : undefined;
    return schema && this.rgd.whole.simpleSchema.declarations.get(schema);
  }

  #mayBeAbsent(owner: Type | undefined, name: string): Declaration | undefined {
    const declaration = this.#declared(owner, name);
    return declaration?.required || declaration?.schema.default !== undefined ? undefined : declaration;
  }

  #optional(expression: Expression, { operand, field }: Select): Declaration | undefined {
    const owner = this.rgd.checked(expression).types.get(operand);
    const declaration = this.#mayBeAbsent(owner, field.text);
    if (!declaration) return undefined;
    const { entry, schema, syntax, markers } = declaration;
    // A mistake in the declaration may be what cost it its default.
    const doubtful =
      schema.incomplete ||
      syntax?.faults.length ||
      this.faulty.has(entry.value) ||
      markers.some(({ marker }) => marker.key.text === "default");
    // A `validation` rule on the holder may be what makes instances set it.
    const rules = owner instanceof SchemaStruct ? owner.schema["x-kubernetes-validations"] : undefined;
    return doubtful || rules?.some(({ rule }) => rule.includes(propertyName(field.text))) ? undefined : declaration;
  }

  /** Gives the fields whose presence a part of the expression asks about. */
  private readonly askedIn = cached((expression: Expression) => {
    const { types } = this.rgd.checked(expression);
    return cached((part: Expr) => {
      const asked = new Set<Declaration | undefined>();
      walk(part, (node, parent) => {
        if (node.kind === "select" && isPresenceTest(this.rgd, expression, node, parent)) {
          asked.add(this.#declared(types.get(node.operand), node.field.text));
        }
      });
      return asked;
    });
  });

  /** What kro has worked out before it reaches a field. Nothing if a mistake hides part of that. */
  private readonly premisesOf = cached((field: Field): Premise[] | undefined => {
    const { resource, position } = field;
    if (!resource) return [];
    const notYet = position === "includeWhen" ? resource.includeWhen.slice(resource.includeWhen.indexOf(field)) : [];
    const dimensions = position === "template" ? resource.iterators.flatMap((each) => each.field ?? []) : [];
    const premises: Premise[] = [];
    for (const earlier of [...inclusionOf(this.rgd).conditions(resource), ...dimensions]) {
      const { whole } = earlier;
      if (notYet.includes(earlier)) continue;
      if (!whole || !this.rgd.isSound(whole)) return undefined;
      const outcome = earlier.position === "forEach" ? undefined : true;
      premises.push({ expression: whole, test: whole.parsed.root, outcome });
    }
    return premises;
  });

  /** Whether the premises of a read cannot all hold while the field is absent. */
  #guarded(expression: Expression, guard: Guard | undefined, declaration: Declaration): boolean {
    const before = this.premisesOf(expression.field);
    if (!before) return true;
    const premises = [...Array.from(guardsFrom(guard), (each) => ({ ...each, expression })), ...before];
    const asking = premises.filter((premise) => this.askedIn(premise.expression)(premise.test).has(declaration));
    if (asking.length === 0) return false;
    const known = () =>
      premises.flatMap(({ test, outcome }) => (outcome === undefined ? [] : clausesOf(test, outcome)));
    return asking.some(({ expression: holder, test, outcome }) => {
      // Which way a test such as `a.?b.orValue("") != ""` points is not worked out: it guards both branches.
      const needsField = (plain: Expr, wanted: boolean) =>
        this.askedIn(holder)(plain).has(declaration) && (wanted || !isHas(plain));
      if (outcome === undefined || !canGive(test, outcome, (plain, wanted) => !needsField(plain, wanted))) return true;
      const clauses = known();
      const isPossible = (plain: Expr, wanted: boolean) =>
        !needsField(plain, wanted) && !contradiction([...clauses, ...clausesOf(plain, wanted)]);
      return !canGive(test, outcome, isPossible);
    });
  }
}

type Premise = Pick<Guard, "test" | "outcome"> & { readonly expression: Expression };

const isHas = (test: Expr): boolean => test.kind === "call" && /^has(Value)?$/.test(test.name.text);
