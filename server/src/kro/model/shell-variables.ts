import { nearest } from "../../text/words";
import type { Expression } from "../read/expression";
import { bindingOf, namesInScope } from "./scope";
import type { TypedRgd } from "./typed";

// A parameter, and what a shell may write after it: a default, a pattern to trim, a slice or all of an array.
const EXPANSION = /^([#!]?)([A-Za-z_]\w*|\d|[@*])(:?[-=+?].*|[#%/^,:].*|\[(?:[@*]|\d+)\].*)?$/s;
const SCRIPT_KEYS = new Set<unknown>(["command", "args", "script"]);

/** Whether a `${…}` that kro refuses was meant for a shell, or for some other reader of the text. */
export function isShellVariable(rgd: TypedRgd, expression: Expression): boolean {
  const { field, text } = expression;
  const [, sigil, name, rest] = EXPANSION.exec(text) ?? [];
  if (!name || field.position !== "template" || bindingOf(name, field, rgd.source)) return false;
  if (/^\d$/.test(name) && expression.wellFormed) return false;
  if (sigil === "#" || !/[a-z]/.test(name) || (rest && !expression.wellFormed && !/\s/.test(rest))) return true;
  const inScript = field.scalar.value.includes("\n") || field.path.some((key) => SCRIPT_KEYS.has(key));
  const isSpecField = Object.hasOwn(rgd.simpleSchema.spec.properties ?? {}, name);
  return inScript && !rest && !isSpecField && !nearest(name, namesInScope(field, rgd.source, rgd.release));
}
