import { nearest } from "../../text/words";
import type { Expression } from "../read/node";
import { bindingOf, namesInScope } from "./scope";
import type { TypedGraph } from "./typed-graph";

// A parameter, and what a shell may write after it: a default, a pattern to trim, a slice or all of an array.
const EXPANSION = /^([#!]?)([A-Za-z_]\w*|\d|[@*])(:?[-=+?].*|[#%/^,:].*|\[(?:[@*]|\d+)\].*)?$/s;
const SCRIPT_KEYS = new Set<unknown>(["command", "args", "script"]);

/** Whether a `${…}` that kro refuses was meant for a shell, or for some other reader of the text. */
export function isShellVariable(graph: TypedGraph, expression: Expression): boolean {
  const { field, text } = expression;
  const [, sigil, name, rest] = EXPANSION.exec(text) ?? [];
  if (!name || field.position !== "template" || bindingOf(name, field, graph)) return false;
  if (graph.source.whyUnknown(name)) return false;
  if (/^\d$/.test(name) && expression.wellFormed) return false;
  if (sigil === "#" || !/[a-z]/.test(name) || (rest && !expression.wellFormed && !/\s/.test(rest))) return true;
  const inScript = field.scalar.value.includes("\n") || field.path.some((key) => SCRIPT_KEYS.has(key));
  return inScript && !rest && !graph.inputPath(name) && !nearest(name, namesInScope(field, graph));
}
