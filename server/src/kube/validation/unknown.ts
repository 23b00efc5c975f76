/** Stands for a value that cannot be known, such as an expression's, and that may even be absent. It breaks no rule. */
export const UNKNOWN_VALUE = Symbol("unknown value");

/** A string of which only parts are known. It breaks a rule only if it would whatever its holes were filled with. */
export class PartialText {
  constructor(
    /** A hole lies between each piece and the next, so `${x}-db` has the pieces `""` and `"-db"`. */
    readonly pieces: readonly string[],
    /** What fills each hole. Equal sources give equal text. */
    readonly sources: readonly string[] = [],
  ) {}
}

/** An unknown value of any type, whose key at least is sent. Equal sources give equal values. */
export class Computed {
  constructor(readonly source: string) {}
}

export const isUnknown = (value: unknown): boolean => value === UNKNOWN_VALUE || value instanceof Computed;

/** An instance of a class is no map: it stands for a value that is not known. */
export const isMap = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" &&
  value !== null &&
  (Object.getPrototypeOf(value) ?? Object.prototype) === Object.prototype;

/** Names come from users, so `constructor` must not find `Object`'s. */
export const own = (map: Record<string, unknown>, key: string): unknown =>
  Object.hasOwn(map, key) ? map[key] : undefined;

/** Assigning to `__proto__` would make no key. */
export function setOwn(map: Record<string, unknown>, key: string, value: unknown): void {
  if (key !== "__proto__") map[key] = value;
  else Object.defineProperty(map, key, { value, enumerable: true, writable: true, configurable: true });
}

/** A text that two scalars share only if they are surely equal. */
export function identityOf(value: unknown): string | undefined {
  if (value instanceof Computed) return `=${value.source}`;
  if (value instanceof PartialText)
    return value.sources.length > 0 ? JSON.stringify([value.pieces, value.sources]) : undefined;
  if (typeof value === "string") return `"${value}`;
  return /^(number|bigint|boolean)$/.test(typeof value) ? String(value) : undefined;
}

/** A character, or a hole with its source. */
type Token = string | { readonly source: string | undefined };

function tokensOf(value: unknown): Token[] | undefined {
  if (typeof value === "string") return [...value];
  if (value instanceof Computed) return [value];
  if (!(value instanceof PartialText)) return undefined;
  return value.pieces.flatMap((piece, at) => (at === 0 ? [...piece] : [{ source: value.sources[at - 1] }, ...piece]));
}

const isCharacter = (token: Token | undefined) => typeof token === "string";

const isSame = (a: Token | undefined, b: Token | undefined) =>
  typeof a === "object" && typeof b === "object" ? a.source !== undefined && a.source === b.source : !!a && a === b;

const isSameText = ({ pieces }: PartialText, other: PartialText): boolean =>
  pieces.length === other.pieces.length && pieces.every((piece, at) => piece === other.pieces[at]);

/** Whether two strings differ, whatever their unknown parts are. */
export function surelyDiffer(left: unknown, right: unknown): boolean {
  if (typeof left === "string" && typeof right === "string") return left !== right;
  if (left instanceof PartialText && right instanceof PartialText && isSameText(left, right)) return false;
  const [a, b] = [tokensOf(left), tokensOf(right)];
  if (!a || !b) return false;
  let start = 0;
  while (isSame(a[start], b[start])) start++;
  for (const tokens of [a, b]) tokens.splice(0, start);
  while (isSame(a.at(-1), b.at(-1))) for (const tokens of [a, b]) tokens.pop();
  const outgrows = (some: Token[], fixed: Token[]) =>
    fixed.every(isCharacter) && some.filter(isCharacter).length > fixed.length;
  return [0, -1].some((end) => isCharacter(a.at(end)) && isCharacter(b.at(end))) || outgrows(a, b) || outgrows(b, a);
}
