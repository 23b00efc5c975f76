/** Go's ways of writing a finite double. JavaScript's differ in when they use an exponent and how they round a tie. */

const signOf = (value: number) => (value < 0 || Object.is(value, -0) ? "-" : "");
const exponentText = (exponent: number) => `e${exponent < 0 ? "-" : "+"}${String(Math.abs(exponent)).padStart(2, "0")}`;

/** The fewest digits that identify the value, and the power of ten of the first. */
function shortest(value: number): { digits: string; exponent: number } {
  const [mantissa = "", exponent] = Math.abs(value).toExponential().split("e");
  return { digits: mantissa.replace(".", ""), exponent: Number(exponent) };
}

function withDecimals(digits: string, decimals: number): string {
  if (decimals <= 0) return digits + "0".repeat(-decimals);
  const padded = digits.padStart(decimals + 1, "0");
  return `${padded.slice(0, -decimals)}.${padded.slice(-decimals)}`;
}

/** With no exponent, however large or small. */
export function plainText(value: number): string {
  const { digits, exponent } = shortest(value);
  return signOf(value) + withDecimals(digits, digits.length - 1 - exponent);
}

/** `%g`, which `string()` uses: a million is `1e+06`. */
export function generalText(value: number): string {
  const { digits, exponent } = shortest(value);
  if (exponent >= -4 && exponent < 6) return plainText(value);
  return signOf(value) + withDecimals(digits, digits.length - 1) + exponentText(exponent);
}

export function fixedText(value: number, precision: number): string {
  return signOf(value) + withDecimals(scaled(value, precision), precision);
}

export function scientificText(value: number, precision: number): string {
  let exponent = Number(value.toExponential(100).split("e")[1]);
  if (scaled(value, precision - exponent).length > precision + 1) exponent++;
  return signOf(value) + withDecimals(scaled(value, precision - exponent), precision) + exponentText(exponent);
}

/** The digits of the exact magnitude times a power of ten, with a tie rounded to even. */
function scaled(value: number, power: number): string {
  let whole = Math.abs(value);
  let halvings = 0n;
  for (; !Number.isInteger(whole); whole *= 2) halvings++;
  const numerator = BigInt(whole) * 10n ** BigInt(Math.max(power, 0));
  const denominator = (10n ** BigInt(Math.max(-power, 0))) << halvings;
  const quotient = numerator / denominator;
  const excess = 2n * (numerator % denominator) - denominator;
  return String(excess > 0n || (excess === 0n && quotient % 2n === 1n) ? quotient + 1n : quotient);
}
