import { type Expr, type Select, ungroup, walk } from "../../../cel/ast";
import type { Checked } from "../../../cel/checked";
import { propertyName } from "../../../cel/property-names";
import type { Type } from "../../../cel/types";
import { SchemaStruct } from "../../../kube/schema/cel-types";
import { cached } from "../../../text/memo";
import type { Expression } from "../../read/node";
import type { Declaration } from "../../read/simpleschema/build";
import { type Guard, walkGuarded } from "../guards";
import type { TypedRgd } from "../typed-rgd";
import { declaredIn } from "./declarations";
import { isPresenceTest, macrosIn } from "./paths";
import { failsPresenceTest, premisesOf, rulesOut } from "./premises";

export interface OptionalRead {
  readonly expression: Expression;
  readonly node: Select;
  readonly parent: Expr | undefined;
  readonly declaration: Declaration;
  /** The objects on the way to it that are optional and unguarded too. */
  readonly holders: Declaration[];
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

  #mayBeAbsent(owner: Type | undefined, name: string): Declaration | undefined {
    const declaration = declaredIn(this.rgd, owner, name);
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
          asked.add(declaredIn(this.rgd, types.get(node.operand), node.field.text));
        }
      });
      return asked;
    });
  });

  #guarded(expression: Expression, guard: Guard | undefined, declaration: Declaration): boolean {
    return rulesOut(premisesOf(this.rgd, expression, guard), {
      isAskedIn: (holder, part) => this.askedIn(holder)(part).has(declaration),
      allows: failsPresenceTest,
    });
  }
}
