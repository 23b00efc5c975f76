import { attempt } from "../../../cel/evaluation/failure";
import { readQuantity } from "../../../cel/evaluation/quantity";
import { PERCENTAGE, PORT_NAME } from "../forms";
import type { Place } from "../place";

/** A port's number or name. Where it is optional, zero stands for none. */
export function port(place: Place, { optional = false } = {}): void {
  if (!optional || place.number !== 0) place.within(1, 65535);
  place.is(PORT_NAME);
}

export function countOrPercentage(place: Place, { capped = true } = {}): void {
  place.within(0);
  place.is(PERCENTAGE);
  if (capped && Number.parseInt(place.text ?? "", 10) > 100) place.refuse("value", "must be at most 100%");
}

export const isZero = ({ number, text }: Place): boolean => number === 0 || text === "0%";

/** A quantity, rounded up to thousandths as the API server stores it, or `NaN`. */
export function amountOf({ text, number }: Place): number {
  const nanos = attempt(() => readQuantity(text?.trim() ?? String(number))?.identity);
  return nanos.ok ? Math.ceil(Number(nanos.value) / 1e6) / 1e3 : Number.NaN;
}

export function notNegative(quantity: Place): void {
  if (quantity.number < 0 || (quantity.text?.startsWith("-") && amountOf(quantity) < 0))
    quantity.refuse("value", "may not be negative");
}

export function positive(quantity: Place): void {
  if (amountOf(quantity) <= 0) quantity.refuse("value", "must be more than 0");
}
