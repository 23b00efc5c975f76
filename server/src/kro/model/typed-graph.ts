import type { Expr } from "../../cel/ast";
import type { Checked } from "../../cel/checked";
import { check, checkCached } from "../../cel/checker";
import type { Environment } from "../../cel/environment";
import { parse } from "../../cel/parser";
import { listOf, STRING, type Type, UNKNOWN } from "../../cel/types";
import type { Catalog, KindDefinition } from "../../kube/schema/catalog";
import { objectTypeOf } from "../../kube/schema/cel-types";
import type { Schema } from "../../kube/schema/schema";
import { copyOf } from "../../text/copy";
import { cached } from "../../text/memo";
import { environmentOf } from "../library";
import type { Part, SourceGraph } from "../read/graph";
import type { Expression, Field, GraphNode } from "../read/node";
import type { Declaration } from "../read/simpleschema/build";
import { type Kro, OMIT_GATE, type Release } from "../releases";
import { type Expectation, expectationAt } from "./fit";
import { type Binding, bindingOf, inScope, type Root } from "./scope";

/** A graph with its schemas and its kro version: the one model that rules and editor features read. All is lazy. */
export abstract class TypedGraph {
  readonly release: Release;
  readonly environment: Environment;
  readonly memos = new Map<unknown, unknown>();
  /** The graph that this is a narrowed view of, or else itself. It is for the model, and a rule has no use for it. */
  readonly whole: this = this;

  constructor(
    readonly source: SourceGraph,
    readonly kro: Kro,
    readonly catalog: Catalog,
    /** The same graph under another version, whose work is reused where the version makes no difference. */
    readonly original?: TypedGraph,
    libraries = kro.release.libraries,
  ) {
    this.release = kro.release;
    this.environment = environmentOf(libraries);
  }

  get expressions(): readonly Expression[] {
    return this.source.expressions;
  }

  /** TypeKro's own bootstrap turns the gate on, and what it renders relies on that. */
  get omitEnabled(): boolean {
    return this.source.rendered || this.kro.gates.includes(OMIT_GATE);
  }

  /** The same graph as another version of kro sees it. */
  abstract readonly under: (release: Release) => TypedGraph;

  /** The names that expressions have beside ids, iterators and `each`. */
  abstract readonly roots: readonly Root[];

  /** The same graph, typed also where kro takes anything. It is what the values will be when the graph runs. */
  get fullyTyped(): TypedGraph {
    return this;
  }

  /** The schema of the document itself. */
  abstract readonly shape: Schema;

  /** The schema of an instance's `spec`, if it has instances. */
  abstract readonly spec: Schema | undefined;

  /** Where a part of that schema is declared. */
  abstract declarationOf(schema: Schema): Declaration | undefined;

  /** A view that lists only these parts, and shares the scope, the types and the checked expressions. */
  narrowedTo(parts: readonly Part[]): this {
    const { whole } = this;
    return copyOf(whole, {
      source: whole.source.narrowedTo(parts),
      memos: new Map(),
      original: whole.original?.narrowedTo(parts),
      under: cached((release: Release) => whole.under(release).narrowedTo(parts)),
    });
  }

  /** How an expression reads the input of this name, if there is one. */
  abstract inputPath(name: string): string | undefined;

  readonly definitionOf = cached((resource: GraphNode): KindDefinition | undefined =>
    this.original ? this.original.definitionOf(resource) : resource.gvk && this.catalog.lookup(resource.gvk).definition,
  );

  readonly checked = cached(
    (expression: Expression): Checked =>
      this.inherited(expression) ??
      checkCached(expression.parsed.root, this.environment, (name) => this.variable(name, expression.field)),
  );

  private inherited(expression: Expression): Checked | undefined {
    const { original, environment } = this;
    const checked = original?.checked(expression);
    if (!original || !checked || checked.errors.length > 0) return undefined;
    for (const name of checked.calls.values()) {
      if (environment.named(name).length !== original.environment.named(name).length) return undefined;
    }
    const isSame = (name: string) =>
      this.variable(name, expression.field)?.kind === original.variable(name, expression.field)?.kind;
    return checked.free.every(({ name }, at, free) => name === free[at - 1]?.name || isSame(name))
      ? checked
      : undefined;
  }

  /** Checks any tree as if it stood in `field`. */
  checkIn(field: Field, root: Expr): Checked {
    return check(root, this.environment, (name) => this.variable(name, field));
  }

  /** It has no mistake inside it, so its result can be judged. */
  isSound(expression: Expression): boolean {
    return expression.wellFormed && this.checked(expression).errors.length === 0;
  }

  /** Unknown when the expression has a mistake of its own, so that nothing follows from it. */
  resultOf(expression: Expression): Type {
    return this.isSound(expression) ? this.checked(expression).type : UNKNOWN;
  }

  /** The type of a field's value. Nothing when kro cannot join its parts. */
  valueOf(field: Field): Type | undefined {
    if (field.whole) return this.resultOf(field.whole);
    const parts = field.expressions.map((expression) => this.resultOf(expression));
    const hasText = field.expressions.map(({ written }) => written).join("") !== field.scalar.value;
    if (hasText || !this.release.joinsTemplates) return parts.every((part) => this.isText(part)) ? STRING : undefined;
    // With no text between them, the parts are simply added, be they strings, numbers or lists.
    const sum = parse(parts.map((_, index) => `p${index}`).join("+")).root;
    const { type, errors } = check(sum, this.environment, (name) => parts[Number(name.slice(1))]);
    return errors.length === 0 ? type : undefined;
  }

  /** Whether a result of this type can stand in a string template. */
  isText(type: Type, release = this.release): boolean {
    if (type.kind === "optional" && !release.joinsTemplates) return this.isText(type.value, release);
    return type.kind === "string" || type.kind === "dyn" || type.kind === "unknown";
  }

  readonly expectationOf = cached((field: Field): Expectation => {
    if (this.original) return this.original.expectationOf(field);
    const { resource, path } = field;
    return expectationAt(resource && this.definitionOf(resource)?.schema, path, resource?.collection ?? false);
  });

  /** The type of a root name in a field. Nothing for a name that is unknown or out of scope there. */
  variable(name: string, field: Field): Type | undefined {
    const binding = bindingOf(name, field, this);
    if (!binding) return this.mayBeLost(name) ? UNKNOWN : undefined;
    return inScope(binding, field, this.release) ? this.typeOf(binding, field) : undefined;
  }

  /** One object of the resource's kind. Its fields are named for `name`. */
  objectType(resource: GraphNode, name: string): Type {
    const schema = this.definitionOf(resource)?.schema;
    return schema ? objectTypeOf(schema, name) : UNKNOWN;
  }

  protected typeOf(binding: Binding, _field: Field): Type {
    if ("visibleIn" in binding) return binding.type();
    switch (binding.kind) {
      case "each":
        return this.objectType(binding.resource, "each");
      case "iterator": {
        const list = binding.resource.iterators.find(({ name }) => name === binding.name)?.field?.whole;
        const type = list && this.resultOf(list);
        if (type?.kind === "dyn" && this.source.grammar.takesDyn) return type;
        return type?.kind === "list" ? type.element : UNKNOWN;
      }
      case "resource":
        return this.resourceType(binding.resource);
    }
  }

  protected readonly resourceType = cached((resource: GraphNode): Type => {
    if (resource.node.damaged || this.source.scopeOf(resource).isRepeated(resource.id)) return UNKNOWN;
    return resource.collection
      ? listOf(this.objectType(resource, `${resource.path}[]`))
      : this.objectType(resource, resource.path);
  });

  /** A syntax error may have taken the name's declaration with it, or it stands for a composition's unknown value. */
  mayBeLost(name: string): boolean {
    return !!this.source.whyUnknown(name) || (this.source.file.damage.length > 0 && this.mayBeDamaged(name));
  }

  private readonly mayBeDamaged = cached((name: string): boolean => {
    const { text, damage } = this.source.file;
    const declared = text.includes(`id: ${name}`) || text.includes(`- ${name}:`);
    return declared || damage.some(({ start, end }) => text.slice(start, end).includes(name));
  });
}
