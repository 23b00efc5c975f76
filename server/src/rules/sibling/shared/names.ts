import type { Written } from "../../../kro/model/written";
import { surelyDiffer } from "../../../kube/validation/unknown";
import { advice, nearest } from "../../../text/words";
import { setValue } from "../../../yaml/edits";
import { isText } from "../../../yaml/tree";
import { respell } from "../../shared/spelling";

/** Whether `wanted` is surely none of the values. */
export const isNoneOf = (wanted: Written, values: readonly Written[]): boolean =>
  values.every((value) => value.absent || surelyDiffer(wanted.text, value.text));

/** Advice and a fix for a name that is not among `valid`. */
export function nameAdvice({ node }: Written, valid: readonly string[], noun: string) {
  const written = isText(node) && !node.value.includes("${") ? node : undefined;
  const suggestion = written && nearest(written.value, valid);
  return {
    hint: advice(suggestion, valid, noun),
    fixes: written ? respell(written.value, suggestion, (text) => setValue(written, text)) : [],
  };
}
