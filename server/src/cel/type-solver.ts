import { typeArguments } from "./type-text";
import type { Overload } from "./types";
import { DYN, listOf, mapOf, optionalOf, type Type, UNKNOWN } from "./types";

/** A short expression can double a type at each step. The part of a type beyond this many nodes counts as unknown. */
const MAX_TYPE_SIZE = 600;

const NULLABLE = new Set<Type["kind"]>(["null", "struct", "opaque", "optional", "duration", "timestamp"]);

/**
 * Infers type parameters over one expression, as cel-go does. A parameter is told from another by identity, and one
 * that is bound may later widen, as when `[1] + [dyn(2)]` takes it from int to dyn.
 */
export class TypeSolver {
  readonly #bound = new Map<Type, Type>();
  #undo: [Type, Type | undefined][] = [];
  #steps = 0;

  fresh(): Type {
    return { kind: "parameter", name: "T" };
  }

  /** Whether each actual type fits its wanted one. Only a success leaves bindings behind. */
  unify(actual: readonly Type[], wanted: readonly Type[]): boolean {
    this.#undo = [];
    this.#steps = 0;
    if (this.#allFit(actual, wanted)) return true;
    for (const [parameter, previous] of this.#undo.reverse()) {
      if (previous) this.#bound.set(parameter, previous);
      else this.#bound.delete(parameter);
    }
    return false;
  }

  /** The element type of a literal that holds both. */
  join(previous: Type, next: Type): Type {
    return this.unify([previous], [next]) ? wider(previous, next) : DYN;
  }

  /** The result of a call, or nothing when no overload takes these operands. Overloads that disagree give dyn. */
  apply(overloads: readonly Overload[], operands: readonly Type[]): Type | undefined {
    let result: Type | undefined;
    for (const overload of overloads) {
      const signature = signatureOf(overload);
      if (!signature.operands.every((wanted, at) => mayFit(operands[at], wanted))) continue;
      const instance = signature.generic ? this.#instantiator() : (type: Type) => type;
      if (!this.unify(operands, signature.operands.map(instance))) continue;
      const found = this.resolve(instance(overload.result));
      if (!result || sameType(result, found)) result = found;
      else result = operands.some((type) => mentions(this.resolve(type), "unknown")) ? UNKNOWN : DYN;
    }
    return result;
  }

  /** Replaces bound parameters, and free ones too if `free` is given. */
  resolve(type: Type, free?: Type): Type {
    if (type.kind !== "parameter" && typeArguments(type).length === 0) return type;
    let size = 0;
    const visit = (part: Type): Type => {
      if (++size > MAX_TYPE_SIZE) return UNKNOWN;
      if (part.kind !== "parameter") return mapArguments(part, visit);
      const bound = this.#bound.get(part);
      return bound ? visit(bound) : (free ?? part);
    };
    return visit(type);
  }

  #instantiator(): (type: Type) => Type {
    const instances: Record<string, Type> = {};
    const visit = (type: Type): Type => {
      if (type.kind !== "parameter") return mapArguments(type, visit);
      const instance = instances[type.name] ?? this.fresh();
      instances[type.name] = instance;
      return instance;
    };
    return visit;
  }

  #allFit(left: readonly Type[], right: readonly Type[]): boolean {
    return left.length === right.length && left.every((type, at) => this.#fits(type, right[at] ?? type));
  }

  #fits(left: Type, right: Type): boolean {
    if (left === right || ++this.#steps > MAX_TYPE_SIZE) return true;
    if (right.kind === "parameter") {
      const wasBound = this.#bound.has(right);
      if (this.#bind(right, left)) return true;
      if (wasBound) return false;
    }
    if (left.kind === "parameter") return this.#bind(left, right);
    if (left.kind === "unknown" || right.kind === "unknown") {
      // What would have been inferred from an unknown type is unknown too, where dyn would leave it free.
      for (const part of typeArguments(left.kind === "unknown" ? right : left)) this.#fits(UNKNOWN, part);
      return true;
    }
    if (left.kind === "dyn" || right.kind === "dyn") return true;
    if (left.kind === "null" || right.kind === "null") return NULLABLE.has(left.kind) && NULLABLE.has(right.kind);
    if (!sameHead(left, right)) return false;
    return left.kind === "type" || this.#allFit(typeArguments(left), typeArguments(right));
  }

  #bind(parameter: Type, type: Type): boolean {
    const previous = this.#bound.get(parameter);
    if (previous && !this.#fits(type, previous)) return false;
    const next = previous ? wider(type, previous) : type;
    if (this.#occurs(parameter, next)) return previous !== undefined;
    this.#undo.push([parameter, this.#bound.get(parameter)]);
    this.#bound.set(parameter, next);
    return true;
  }

  #occurs(parameter: Type, within: Type): boolean {
    if (within === parameter) return true;
    if (++this.#steps > MAX_TYPE_SIZE) return false;
    const bound = this.#bound.get(within);
    return (bound ? [bound] : typeArguments(within)).some((part) => this.#occurs(parameter, part));
  }
}

const signatures = new WeakMap<Overload, { operands: Type[]; generic: boolean }>();

function signatureOf(overload: Overload): { operands: Type[]; generic: boolean } {
  let signature = signatures.get(overload);
  if (!signature) {
    const operands = [
      ...(overload.receiver ? [overload.receiver] : []),
      ...overload.parameters.map(({ type }) => type),
    ];
    signature = { operands, generic: [overload.result, ...operands].some((type) => mentions(type, "parameter")) };
    signatures.set(overload, signature);
  }
  return signature;
}

const isOpen = (type: Type) => type.kind === "dyn" || type.kind === "unknown" || type.kind === "parameter";

/** A quick test that spares most overloads the cost of unification. */
function mayFit(actual: Type | undefined, wanted: Type): boolean {
  if (!actual) return false;
  return actual.kind === wanted.kind || actual.kind === "null" || isOpen(actual) || isOpen(wanted);
}

function wider(first: Type, second: Type): Type {
  if (mentions(second, "unknown") && !mentions(first, "unknown")) return second;
  return mentions(first, "unknown") || covers(first, second) ? first : second;
}

function covers(general: Type, specific: Type): boolean {
  if (isOpen(general)) return true;
  return sameHead(general, specific) && (general.kind === "type" || pairwise(general, specific, covers));
}

export function sameType(left: Type, right: Type): boolean {
  return left === right || (left.kind !== "parameter" && sameHead(left, right) && pairwise(left, right, sameType));
}

function sameHead(left: Type, right: Type): boolean {
  return left.kind === right.kind && (!("name" in left && "name" in right) || left.name === right.name);
}

function pairwise(left: Type, right: Type, test: (left: Type, right: Type) => boolean): boolean {
  const [ours, theirs] = [typeArguments(left), typeArguments(right)];
  return ours.length === theirs.length && ours.every((part, at) => test(part, theirs[at] ?? part));
}

export function mentions(type: Type, kind: Type["kind"]): boolean {
  return type.kind === kind || typeArguments(type).some((part) => mentions(part, kind));
}

/** Keeps the very same object when nothing changes, since callers may attach meaning to a type's identity. */
function mapArguments(type: Type, change: (part: Type) => Type): Type {
  const before = typeArguments(type);
  if (before.length === 0) return type;
  const after = before.map(change);
  if (after.every((part, at) => part === before[at])) return type;
  const [first = DYN, second = DYN] = after;
  if (type.kind === "list") return listOf(first);
  if (type.kind === "map") return mapOf(first, second);
  if (type.kind === "optional") return optionalOf(first);
  return type.kind === "opaque" ? { ...type, parameters: after } : { kind: "type", of: first };
}
