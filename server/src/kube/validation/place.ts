import { code, series } from "../../text/words";
import type { Path } from "../../yaml/tree";
import { breaksForm, type Form } from "./forms";
import { eitherOf, isSamePath, lacking, type Refusal } from "./refusal";
import { identityOf, isMap, isUnknown, own, PartialText, UNKNOWN_VALUE } from "./unknown";

/**
 * A place in a built-in object, for the checks that the API server makes in code. Every question has the answer
 * "no" unless it is sure, and a check of a value that is absent or unknown passes.
 */
export class Place {
  constructor(
    readonly value: unknown,
    private readonly found: Refusal[],
    private readonly holder?: Place,
    readonly step: string | number = "",
  ) {}

  get path(): Path {
    return this.holder ? [...this.holder.path, this.step] : [];
  }

  at(...keys: string[]): Place {
    let place: Place = this;
    for (const key of keys) {
      const { value } = place;
      place = new Place(
        isMap(value) ? own(value, key) : place.absent ? undefined : UNKNOWN_VALUE,
        this.found,
        place,
        key,
      );
    }
    return place;
  }

  get items(): Place[] {
    return Array.isArray(this.value) ? this.value.map((item, at) => new Place(item, this.found, this, at)) : [];
  }

  get members(): Place[] {
    return isMap(this.value) ? Object.keys(this.value).map((key) => this.at(key)) : [];
  }

  get absent(): boolean {
    return this.value === undefined || this.value === null;
  }

  /** Absent, or an empty string or list, which Go takes for the same. */
  get empty(): boolean {
    return this.absent || this.value === "" || (Array.isArray(this.value) && this.value.length === 0);
  }

  /** An empty field is one that is not set, but an empty item is an item. */
  private get isUnset(): boolean {
    return this.value === "" && typeof this.step === "string";
  }

  /** Surely not empty. */
  get given(): boolean {
    const { value } = this;
    if (Array.isArray(value)) return !value.every(isUnknown);
    return value instanceof PartialText ? value.pieces.some(Boolean) : !this.empty && !isUnknown(value);
  }

  get text(): string | undefined {
    return typeof this.value === "string" ? this.value : undefined;
  }

  /** `NaN`, of which every comparison is false, unless it is a known number. */
  get number(): number {
    return typeof this.value === "number" || typeof this.value === "bigint" ? Number(this.value) : Number.NaN;
  }

  /** Its text, or the API server's default for it. */
  or(fallback: string): string | undefined {
    return this.empty ? fallback : this.text;
  }

  /** Only the first refusal of a place is kept. */
  refuse(cause: Refusal["cause"], message: string, more?: Partial<Refusal>): void {
    const { path } = this;
    const isTaken = this.found.some((other) => isSamePath(other.path, path) && (!other.missing || cause === "missing"));
    if (!isTaken) this.found.push({ path, cause, message, ...more });
  }

  /** Nothing is added to a mistake that the other place has by itself. */
  conflict(message: string, ...others: Place[]): void {
    const paths = others.map(({ path }) => path);
    if (this.found.some(({ path }) => paths.some((other) => isSamePath(path, other)))) return;
    this.refuse("conflict", message, { others: paths });
  }

  forbid(when: string, ...others: Place[]): void {
    if (this.given && this.number !== 0 && this.value !== false) this.conflict(`may not be set ${when}`, ...others);
  }

  require(...keys: string[]): void {
    const missing = isMap(this.value) ? keys.filter((key) => this.at(key).empty) : [];
    if (missing.length === 0) return;
    const { path } = this;
    const at = this.found.findIndex((other) => other.missing && isSamePath(other.path, path));
    if (at < 0) this.found.push(lacking(path, missing));
    else this.found[at] = lacking(path, [...new Set([...(this.found[at]?.missing ?? []), ...missing])]);
  }

  atMostOne(keys: readonly string[]): void {
    const [first, second] = keys.map((key) => this.at(key)).filter(({ given }) => given);
    if (first && second) second.conflict(`may not be set beside ${code(String(first.step))}`, first);
  }

  atLeastOne(keys: readonly string[]): void {
    if (isMap(this.value) && keys.every((key) => this.at(key).empty)) this.refuse("missing", `lacks ${eitherOf(keys)}`);
  }

  exactlyOne(keys: readonly string[]): void {
    this.atLeastOne(keys);
    this.atMostOne(keys);
  }

  is(form: Form): void {
    if (!this.isUnset && breaksForm(this.value, form)) this.refuse("value", `must be ${form.words}`);
  }

  keyIs(form: Form): void {
    if (!form.test(String(this.step))) this.refuse("value", `must have a key that is ${form.words}`, { inKey: true });
  }

  isOneOf(...allowed: string[]): void {
    if (this.text !== undefined && !this.isUnset && !allowed.includes(this.text))
      this.refuse("value", `must be ${eitherOf(allowed)}`, { allowed });
  }

  within(least: number, most?: number): void {
    if (this.number < least || this.number > (most ?? this.number)) {
      this.refuse("value", most === undefined ? `must be at least ${least}` : `must be from ${least} to ${most}`);
    }
  }

  /** Each of these fields is at least `least`. */
  atLeast(least: number, ...keys: string[]): void {
    for (const key of keys) this.at(key).within(least);
  }
}

/** Refuses each item whose `keys`, which may have defaults, are those of an earlier one. */
export function unique(items: readonly Place[], key: string, defaults: Readonly<Record<string, string>> = {}): void {
  if (items.length < 2) return;
  const seen = new Map<string, Place>();
  for (const item of items) {
    const place = item.at(key);
    const rest = Object.entries(defaults).map(([name, fallback]) => item.at(name).value ?? fallback);
    const parts = [place.value, ...rest].map(identityOf);
    if (!place.given || place.number === 0 || parts.includes(undefined)) continue;
    const first = seen.get(parts.join("\n"));
    const names = series([key, ...Object.keys(defaults)].map(code));
    if (first) place.refuse("repeated", `repeats the ${names} of an earlier item`, { others: [first.path] });
    else seen.set(parts.join("\n"), place);
  }
}
