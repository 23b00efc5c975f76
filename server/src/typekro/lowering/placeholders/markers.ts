import { interpolate } from "../../values/derived";
import type { Value } from "../../values/types";
import { isRef, plain } from "../../values/values";

/** A string as JavaScript has it while TypeKro renders: with a marker for each reference. */
export interface Marked {
  readonly text: string;
  /** The author's own text, with a line break for each marker. */
  readonly constant: string;
  /** Puts the references back in a string that was made from `text`. */
  restore(result: string): Value;
}

const MARKER = /(__KUBERNETES_REF___schema___spec\.part\d+__)/;

export function marked(value: Value): Marked {
  const parts = value.kind === "text" ? value.parts : [value];
  const held = new Map<string, Value>();
  const pieces = parts.map((part, index) => {
    if (part.kind === "plain" && !part.via && !part.faults) return String(part.value);
    const marker = `__KUBERNETES_REF___schema___spec.part${index}__`;
    held.set(marker, part);
    return marker;
  });
  return {
    text: pieces.join(""),
    constant: pieces.map((piece) => (held.has(piece) ? "\n" : piece)).join(""),
    restore: (result) => interpolate(result.split(MARKER).map((piece) => held.get(piece) ?? plain(piece))),
  };
}

/** Whether it holds nothing but constants and references, so that all of its text is known. */
export const isSpeltOut = (value: Value): boolean =>
  value.kind === "text" ? value.parts.every((part) => part.kind === "plain" || isRef(part)) : value.kind === "plain";

/** Code that looks for these wants to tell a reference from a plain value, and so knows what it is given. */
export const seeksMarker = (text: string): boolean =>
  /KUBERNETES_REF|\$\\?\{|schema|^(undefined|null|NaN|\[object.*)$/.test(text);
