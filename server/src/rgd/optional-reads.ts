import { type Call, type Expr, type Select, ungroup, walk } from "../cel/ast";
import { macroFor } from "../cel/callee";
import { propertyName } from "../cel/property-names";
import type { Type } from "../cel/types";
import { SchemaStruct } from "../kube/cel-types";
import { memo } from "../text/memo";
import type { Expression, Field } from "./expression";
import { consequences, type Guard, guardsFrom, walkGuarded } from "./guards";
import { inclusionOf } from "./inclusion";
import type { Declaration } from "./simpleschema/build";
import type { TypedRgd } from "./typed";

export interface OptionalRead {
  readonly expression: Expression;
  readonly node: Select;
  readonly parent: Expr | undefined;
  readonly declaration: Declaration;
}

/** Tells the calls of an expression that are macros with variables. */
export const macrosIn =
  (rgd: TypedRgd, expression: Expression) =>
  (call: Call): boolean =>
    !!macroFor(call, rgd.checked(expression).calls.get(call) ?? "", rgd.environment)?.variables;

/** Whether a read only asks for a field: `has(a.b)`, `a.?b`, or a later step of such a chain. */
export function isPresenceTest(rgd: TypedRgd, expression: Expression, node: Select, parent: Expr | undefined): boolean {
  const inHas = parent?.kind === "call" && !parent.target && parent.name.text === "has";
  return inHas || node.optional || rgd.checked(expression).types.get(node.operand)?.kind === "optional";
}

/**
 * Finds reads of spec fields that an instance may leave out. A field is known by its declaration and not by its
 * path, so a test counts through any iterator or macro variable.
 */
export class OptionalReads {
  private readonly faulty: ReadonlySet<unknown>;

  constructor(private readonly rgd: TypedRgd) {
    this.faulty = new Set(rgd.simpleSchema.problems.map((each) => ("entry" in each ? each.entry.value : each.scalar)));
  }

  /** Of `a.b` with both optional, only `b` is given: its default would make `a` too. */
  unguardedIn(expression: Expression): OptionalRead[] {
    const { rgd } = this;
    const reads: OptionalRead[] = [];
    const covered = new Set<Expr>();
    walkGuarded(expression.parsed.root, macrosIn(rgd, expression), (node, guard, parent) => {
      if (node.kind !== "select") return;
      const declaration = covered.has(node) ? undefined : this.#optional(expression, node);
      const unguarded =
        declaration &&
        !isPresenceTest(rgd, expression, node, parent) &&
        !this.#guarded(expression, guard, declaration) &&
        !this.#settledBefore(expression.field, declaration);
      if (unguarded) reads.push({ expression, node, parent, declaration });
      if (unguarded || covered.has(node)) covered.add(ungroup(node.operand));
    });
    return reads;
  }

  #declared(owner: Type | undefined, name: string): Declaration | undefined {
    const struct = owner?.kind === "optional" ? owner.value : owner;
    const schema = struct instanceof SchemaStruct ? struct.property(name) : undefined;
    return schema && this.rgd.simpleSchema.declarations.get(schema);
  }

  #optional(expression: Expression, { operand, field }: Select): Declaration | undefined {
    const owner = this.rgd.checked(expression).types.get(operand);
    const declaration = this.#declared(owner, field.text);
    if (!declaration || declaration.required || declaration.schema.default !== undefined) return undefined;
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

  /** The fields whose presence a part of an expression asks about. */
  #askedIn(expression: Expression, part: Expr): Declaration[] {
    const { types } = this.rgd.checked(expression);
    const asked: (Declaration | undefined)[] = [];
    walk(part, (node, parent) => {
      if (node.kind === "select" && isPresenceTest(this.rgd, expression, node, parent)) {
        asked.push(this.#declared(types.get(node.operand), node.field.text));
      }
    });
    return asked.filter((each) => each !== undefined);
  }

  private readonly facts = memo((expression: Expression) => {
    const asked = memo((part: Expr) => new Set(this.#askedIn(expression, part)));
    // Which way a test such as `a.?b.orValue("") != ""` points is not worked out: it guards both branches.
    const whenOutcome = consequences((test, outcome) =>
      !outcome && test.kind === "call" && /^has(Value)?$/.test(test.name.text) ? [] : asked(test),
    );
    return (test: Expr, outcome: boolean | undefined) =>
      outcome === undefined ? asked(test) : whenOutcome(test, outcome);
  });

  #guarded(expression: Expression, guard: Guard | undefined, declaration: Declaration): boolean {
    for (const { test, outcome } of guardsFrom(guard)) {
      if (this.facts(expression)(test, outcome).has(declaration)) return true;
    }
    return false;
  }

  /** Whether kro reaches the field only after an `includeWhen` or a `forEach` that has asked for the declaration. */
  #settledBefore(field: Field, declaration: Declaration): boolean {
    const { resource, position } = field;
    if (!resource) return false;
    const notYet = position === "includeWhen" ? resource.includeWhen.slice(resource.includeWhen.indexOf(field)) : [];
    const dimensions = position === "includeWhen" ? [] : resource.iterators.flatMap((each) => each.field ?? []);
    const settles = (earlier: Field) => {
      const { whole } = earlier;
      if (earlier === field || notYet.includes(earlier)) return false;
      // One with a mistake in it may have been meant as the guard.
      if (!whole || this.rgd.resultOf(whole).kind === "unknown") return true;
      return this.facts(whole)(whole.parsed.root, earlier.position === "forEach" ? undefined : true).has(declaration);
    };
    return inclusionOf(this.rgd).conditions(resource).some(settles) || dimensions.some(settles);
  }
}
