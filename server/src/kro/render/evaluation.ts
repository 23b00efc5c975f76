import { type Expr, walk } from "../../cel/ast";
import { check } from "../../cel/checker";
import { attempt, Failure, type Outcome } from "../../cel/evaluation/failure";
import { MORE_KEY, Pending, Unpredictable } from "../../cel/evaluation/pending";
import { isString, typeName, type Value } from "../../cel/evaluation/values";
import { parse } from "../../cel/parser";
import { propertyName } from "../../cel/property-names";
import { DYN } from "../../cel/types";
import { memo } from "../../text/memo";
import type { Range } from "../../text/range";
import { code } from "../../text/words";
import { type Path, pathText } from "../../yaml/tree";
import { evaluateInKro } from "../library/evaluate";
import { type Result, toJson } from "../library/to-json";
import { overlap } from "../model/input-reads";
import type { TypedGraph } from "../model/typed-graph";
import { UNKNOWN_NAME, unknownsIn } from "../read/emitted";
import type { Expression, Field } from "../read/node";
import { Halt, halt, orHalt } from "./halt";
import type { SharedWork } from "./shared-work";

/** What a root name stands for. */
export interface Variable {
  readonly value: () => Value;
  /** The parts that hold an observed Secret's values, or what was made of them. */
  readonly secrets: readonly Path[];
}

export const UNKNOWN_VARIABLE: Variable = {
  value() {
    throw new Unpredictable();
  },
  secrets: [],
};

export type Scope = (name: string) => Variable | undefined;

/** Told where each condition that is evaluated is written, and its result. */
export type BranchListener = (condition: Range, result: boolean) => void;

const placeOf = ({ position, path }: Field): string =>
  code(position === "template" || position === "status" ? pathText(path) : position);

/** Each node that a field or an index is read from, to that read. */
const readsOf = memo((expression: Expression) => {
  const reads = new Map<Expr, Expr>();
  walk(expression.parsed.root, (node) => {
    if (node.kind === "select" || node.kind === "index") reads.set(node.operand, node);
  });
  return reads;
});

/** For the `a` of `a.b[0].c`: `a.b`, `a.b[0]` and `a.b[0].c`. */
function chainFrom(expression: Expression, node: Expr): Expr[] {
  const reads = readsOf(expression);
  const chain: Expr[] = [];
  for (let next = reads.get(node); next; next = reads.get(next)) chain.push(next);
  return chain;
}

/** Evaluates fields. A field that has no value halts its resource, as waiting or as failed. */
export class Evaluation {
  constructor(
    private readonly graph: TypedGraph,
    private readonly scope: Scope,
    /** In a partial rendering nothing halts for a field. Its value is pending, and the halt is noted here. */
    readonly halts?: Halt[],
    private readonly shared?: SharedWork,
    readonly onBranch?: BranchListener,
    /** What kro would fail on still halts. */
    private readonly strict = false,
  ) {}

  /** What `work` gives or, in a partial rendering, nothing if it halts. */
  tolerating<T>(work: () => T): T | undefined {
    if (!this.halts) return work();
    const result = orHalt(work);
    if (!(result instanceof Halt)) return result;
    if (this.strict && !result.unpredictable) throw result;
    this.halts.push(result);
    return undefined;
  }

  /** What `work` gives, and the first value that it went on without although kro would wait for it. */
  noting<T>(work: () => T): { result: T; lacking: Halt | undefined } {
    const before = this.halts?.length;
    const result = work();
    return { result, lacking: this.strict ? this.halts?.slice(before).find((each) => !each.unpredictable) : undefined };
  }

  /** Like `json`, but a partial rendering gives what is known of it. */
  partial(field: Field): Result | Pending {
    const { halts, shared } = this;
    if (!halts) return this.json(field);
    if (!shared) return this.knownOf(field, halts);
    const { value, faults } = shared.ofField(field, (): { value: Result | Pending; faults: Halt[] } => {
      const before = halts.length;
      const value = this.knownOf(field, halts);
      return { value, faults: halts.splice(before).filter(({ unpredictable }) => !unpredictable) };
    });
    for (const fault of faults) halts.push(fault);
    return value;
  }

  private knownOf(field: Field, halts: Halt[]): Result | Pending {
    const { whole, expressions, scalar } = field;
    const parts = expressions.map((expression) => {
      const result = this.resultOf(expression);
      if (!(result instanceof Halt)) return result;
      if (this.strict && result.state === "failed" && !result.unpredictable) throw result;
      return void halts.push(result);
    });
    if (parts.every((part) => part !== undefined)) {
      const value = () => (whole ? (parts[0] as Value) : this.joined(field, parts));
      const json = this.tolerating(() => this.unwrap(toJson(value()), field, whole));
      return json === undefined ? new Pending(expressions.map(({ text }) => text.trim())) : json;
    }
    const [holes, pieces]: [string[], string[]] = [[], []];
    let [text, done] = ["", 0];
    for (const [at, { outer, text: source }] of expressions.entries()) {
      const part = parts[at];
      text += scalar.value.slice(done, outer.start) + (typeof part === "string" ? part : "");
      done = outer.end;
      if (typeof part === "string") continue;
      holes.push(this.graph.source.emitted && UNKNOWN_NAME.test(source) ? "unknown" : source.trim());
      pieces.push(text);
      text = "";
    }
    pieces.push(text + scalar.value.slice(done));
    // With no text beside them, the parts may be lists or numbers.
    return new Pending(holes, pieces.some(Boolean) ? pieces : undefined);
  }

  /** With more names in scope. */
  with(variables: { get: Scope }): Evaluation {
    return new Evaluation(
      this.graph,
      (name) => variables.get(name) ?? this.scope(name),
      this.halts,
      this.shared,
      this.onBranch,
      this.strict,
    );
  }

  value(field: Field): Value {
    return field.whole
      ? this.run(field.whole)
      : this.joined(
          field,
          field.expressions.map((expression) => this.run(expression)),
        );
  }

  json(field: Field): Result {
    return this.unwrap(toJson(this.value(field)), field, field.whole);
  }

  /** To kro an empty optional is false. */
  test(field: Field): boolean {
    const result = this.json(field) ?? false;
    return typeof result === "boolean" ? result : halt("failed", `${placeOf(field)} does not give a bool.`);
  }

  readsSecret({ expressions }: Field): boolean {
    // A trial observes nothing.
    if (this.shared) return false;
    return expressions.some((expression) =>
      this.graph.checked(expression).free.some((ident) => {
        const secrets = this.scope(ident.name.replace(/^\./, ""))?.secrets ?? [];
        if (secrets.length === 0) return false;
        const path: string[] = [];
        for (const read of chainFrom(expression, ident)) {
          if (read.kind !== "select") break;
          path.push(propertyName(read.field.text));
        }
        return secrets.some((secret) => overlap(secret, path));
      }),
    );
  }

  private run(expression: Expression): Value {
    const result = this.resultOf(expression);
    if (result instanceof Halt) throw result;
    return result;
  }

  private resultOf(expression: Expression): Value | Halt {
    const [why] = this.graph.source.emitted ? unknownsIn(this.graph.source, expression.text) : [];
    if (why) {
      const { field } = expression;
      const what = field.path.includes(MORE_KEY) ? "Some of its fields" : placeOf(field);
      return new Halt("waiting", `${what} cannot be worked out: ${why}.`, {
        field,
        expression,
        failure: new Unpredictable(),
      });
    }
    if (!this.graph.isSound(expression)) {
      return new Halt("failed", `${placeOf(expression.field)} has a mistake in ${code(expression.written)}.`);
    }
    const checked = this.graph.checked(expression);
    const onBranch =
      this.onBranch && ((test: Expr, result: boolean) => this.onBranch?.(expression.rangeOf(test), result));
    const program = { root: expression.parsed.root, checked, environment: this.graph.environment, onBranch };
    const evaluate = () => evaluateInKro(program, (name) => this.scope(name)?.value());
    const outcome = this.shared ? this.shared.ofExpression(expression, evaluate) : evaluate();
    return outcome.ok ? outcome.value : this.halted(outcome.failure, expression.field, expression);
  }

  private joined(field: Field, results: readonly Value[]): Value {
    const parts: Value[] = [];
    let done = 0;
    const textUpTo = (end: number) => end > done && parts.push(field.scalar.value.slice(done, end));
    for (const [at, expression] of field.expressions.entries()) {
      textUpTo(expression.outer.start);
      parts.push(results[at] as Value);
      done = expression.outer.end;
    }
    textUpTo(field.scalar.value.length);
    if (!this.graph.release.joinsTemplates) return parts.map((part) => this.printed(part, field)).join("");
    const odd = parts.find((part) => !isString(part));
    if (odd !== undefined && parts.some(isString)) {
      const reason = `${placeOf(field)} joins text with a value of type ${typeName(odd)}, which needs \`string()\`.`;
      throw new Halt("failed", reason, { field });
    }
    if (odd === undefined) return parts.join("");
    const { environment } = this.graph;
    const { root } = parse("left + right");
    const sum = { root, environment, checked: check(root, environment, () => DYN) };
    const add = (left: Value, right: Value) => evaluateInKro(sum, (name) => (name === "left" ? left : right));
    return parts.reduce((left, right) => this.unwrap(add(left, right), field));
  }

  /** Before string templates became sums, kro printed each part in Go's way. */
  private printed(part: Value, field: Field): string {
    const json = this.unwrap(toJson(part), field);
    if (json === null) return "<nil>";
    if (typeof json === "string" || typeof json === "boolean" || typeof part === "bigint") return String(json);
    return halt("failed", `${placeOf(field)} prints a value of type ${typeName(part)}, which cannot be previewed.`);
  }

  private unwrap<T>(outcome: Outcome<T>, field: Field, expression?: Expression): T {
    if (outcome.ok) return outcome.value;
    throw this.halted(outcome.failure, field, expression);
  }

  private halted(failure: Failure, field: Field, expression?: Expression): Halt {
    const { node, kind } = failure;
    const reason = () => {
      const read = node && expression ? expression.textOf(chainFrom(expression, node).at(-1) ?? node) : undefined;
      const subject = code((read ?? expression?.text ?? field.scalar.value).trim());
      if (kind === "missing") return `${placeOf(field)} needs ${subject}, ${absence(failure, read)}.`;
      return `${placeOf(field)} ${kind === "limit" ? "cannot be previewed" : "fails"} in ${subject}. ${detail}`;
    };
    // A failure's message may quote its operands.
    const isSecret = kind !== "missing" && this.readsSecret(field);
    const detail = isSecret ? "The cause is not shown, because it may quote a Secret." : failure.message;
    return new Halt(kind === "missing" ? "waiting" : "failed", reason, { field, expression, failure });
  }
}

function absence(failure: Failure, read = ""): string {
  if (failure.unknown) return "which only the cluster can give";
  return /^(has\()?schema\b/.test(read) ? "which the instance does not set" : "which is absent";
}

/** Reads JSON at most once, and only if an expression asks for it. */
export function lazily(read: () => Value): () => Value {
  let outcome: Outcome<Value> | undefined;
  return () => {
    outcome ??= attempt(read);
    if (outcome.ok) return outcome.value;
    throw outcome.failure.unknown ? new Unpredictable() : new Failure(outcome.failure.kind, outcome.failure.message);
  };
}
