import { order } from "./compare";
import { fromText } from "./conversions";
import { fail } from "./failure";
import { comparisons, type Implementations, when } from "./implementation";
import { Boxed, isBool, isString, type Value } from "./values";

class Semver extends Boxed {
  readonly typeName = "kubernetes.Semver";
  readonly identity: string;

  constructor(
    readonly numbers: readonly bigint[],
    readonly prerelease: readonly (bigint | string)[],
  ) {
    super();
    this.identity = [...numbers, ...prerelease].join(".");
  }
}

const isSemver = (value: Value) => value instanceof Semver;
const isDigits = (part: string) => /^\d+$/.test(part);
const isWellFormed = (part: string) =>
  isDigits(part) ? !/^0./.test(part) && part.length <= 20 && BigInt(part) < 2n ** 64n : part !== "";

function readSemver(text: string): Semver | undefined {
  const [, core, prerelease, build] = /^(\d+\.\d+\.\d+)(?:-([\da-z.-]+))?(?:\+([\da-z.-]+))?$/i.exec(text) ?? [];
  const numbers = core?.split(".");
  const labels = prerelease?.split(".") ?? [];
  if (!numbers || ![...numbers, ...labels].every(isWellFormed) || build?.split(".").includes("")) return undefined;
  return new Semver(
    numbers.map(BigInt),
    labels.map((label) => (isDigits(label) ? BigInt(label) : label)),
  );
}

/** Drops a leading `v` and leading zeros, and supplies an absent minor and patch. */
function normalized(text: string): string {
  const [major = "", minor = "0", patch = "0", ...rest] = text.replace(/^v/, "").split(".");
  return [...[major, minor, patch].map((part) => part.replace(/^0+(?=\d)/, "")), ...rest].join(".");
}

/** Numbers come before words, and a sequence before any that continues it. */
function compareParts(left: readonly (bigint | string)[], right: readonly (bigint | string)[]): number {
  const at = left.findIndex((part, index) => part !== right[index]);
  const [a, b] = [left[at], right[at]];
  if (a === undefined || b === undefined) return order(left.length, right.length);
  return order(typeof a, typeof b) || order(a, b);
}

function compareVersions(left: Semver, right: Semver): number {
  const released = ({ prerelease }: Semver) => prerelease.length === 0;
  return (
    compareParts(left.numbers, right.numbers) ||
    order(released(left), released(right)) ||
    compareParts(left.prerelease, right.prerelease)
  );
}

const read = (text: string, normalize = false) => readSemver(normalize ? normalized(text) : text);
const part = (at: number) => [when([isSemver], ({ numbers }) => BigInt.asIntN(64, numbers[at] ?? 0n))];

export const semver: Implementations = {
  semver: [
    fromText("a semantic version", read),
    when(
      [isString, isBool],
      (text, normalize) => read(text, normalize) ?? fail("The string is not a semantic version."),
    ),
  ],
  isSemver: [
    when([isString], (text) => read(text) !== undefined),
    when([isString, isBool], (text, normalize) => read(text, normalize) !== undefined),
  ],
  major: part(0),
  minor: part(1),
  patch: part(2),
  ...comparisons(isSemver, compareVersions),
};
