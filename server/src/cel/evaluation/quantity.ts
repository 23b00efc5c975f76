import { order } from "./compare";
import { fromText } from "./conversions";
import { fail, spend } from "./failure";
import { comparisons, type Implementations, when } from "./implementation";
import { Boxed, isInt, isString, type Value } from "./values";

const NANO = -9;
const MAX_INT = 2n ** 63n - 1n;
const fits = (value: bigint) => BigInt.asIntN(64, value) === value;

function tenTo(power: number): bigint {
  spend(power);
  return 10n ** BigInt(power);
}

/** `units` times ten to the `scale`. Kubernetes' answers depend on this form, and not only on the amount. */
class Quantity extends Boxed {
  readonly typeName = "kubernetes.Quantity";

  constructor(
    readonly units: bigint,
    readonly scale: number,
    /** Held in 64 bits. No other quantity counts as an integer, so that `1.5Gi` is none. */
    readonly compact: boolean,
  ) {
    super();
  }

  get identity(): bigint {
    return this.at(NANO);
  }

  override comparesWith(other: Value): boolean {
    return other instanceof Quantity && !(other instanceof Sum);
  }

  at(scale: number): bigint {
    return this.units * tenTo(this.scale - scale);
  }
}

/** Kubernetes does not recognise the result of `add` or `sub` on the right of `==`. `compareTo` takes it. */
class Sum extends Quantity {}

const isQuantity = (value: Value) => value instanceof Quantity;

const DECIMAL_SUFFIXES = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
const SYNTAX = /^([-+]?)(\d*)(?:\.(\d*))?(?:([KMGTPE])i|[eE]([-+]?\d+)|([numkMGTPE]?))$/;

export function readQuantity(text: string): Quantity | undefined {
  const match = text === "" ? null : SYNTAX.exec(text);
  if (!match) return undefined;
  const [, sign, written = "", fraction = "", binary, exponent, decimal = ""] = match;
  const whole = written.replace(/^0+/, "") || "0";
  const steps = binary ? "KMGTPE".indexOf(binary) + 1 : 0;
  const magnitude = BigInt(whole + fraction) * 1024n ** BigInt(steps);
  const scale = Number(exponent ?? 3 * DECIMAL_SUFFIXES.indexOf(decimal) + NANO) - fraction.length;
  const signed = (value: bigint) => (sign === "-" ? -value : value);
  const short = binary ? fraction === "" && whole.length + 3 * steps <= 14 : whole.length + fraction.length <= 18;
  if (short && scale >= NANO) return new Quantity(signed(magnitude), scale, true);
  if (written + fraction === "") return undefined;
  const divisor = tenTo(Math.max(0, NANO - scale));
  const nanos = (magnitude * tenTo(Math.max(0, scale - NANO)) + divisor - 1n) / divisor;
  const capped = binary && nanos > MAX_INT * tenTo(-NANO);
  return capped ? new Quantity(signed(MAX_INT), 0, false) : new Quantity(signed(nanos), NANO, false);
}

function add(left: Quantity, right: Quantity, sign: bigint): Quantity {
  const compact = left.compact && right.compact;
  if (compact && right.units === 0n) return new Sum(left.units, left.scale, true);
  if (compact && left.units === 0n) return new Sum(sign * right.units, right.scale, true);
  const scale = Math.min(left.scale, right.scale);
  const units = left.at(scale) + sign * right.at(scale);
  return new Sum(units, scale, compact && [units, left.at(scale), right.at(scale)].every(fits));
}

const arithmetic = (sign: bigint) => [
  when([isQuantity, isQuantity], (left, right) => add(left, right, sign)),
  when([isQuantity, isInt], (left, right) => add(left, new Quantity(right, 0, true), sign)),
];

const isInteger = (amount: Quantity) => amount.compact && amount.scale >= 0 && fits(amount.at(0));

export const quantity: Implementations = {
  quantity: [fromText("a quantity", readQuantity)],
  isQuantity: [when([isString], (text) => readQuantity(text) !== undefined)],
  sign: [when([isQuantity], ({ units }) => BigInt(order(units, 0n)))],
  isInteger: [when([isQuantity], isInteger)],
  asInteger: [
    when([isQuantity], (amount) =>
      isInteger(amount) ? amount.at(0) : fail("Kubernetes does not hold this quantity as an integer."),
    ),
  ],
  asApproximateFloat: [when([isQuantity], ({ units, scale }) => Number(units) * Number(`1e${scale}`))],
  add: arithmetic(1n),
  sub: arithmetic(-1n),
  ...comparisons(isQuantity, (left, right) => order(left.identity, right.identity)),
};
