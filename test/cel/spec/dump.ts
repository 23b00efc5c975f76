import { isUtf8 } from "node:buffer";
import { ungroup, withoutDoubleSign } from "../../../server/src/cel/ast";
import { generalText } from "../../../server/src/cel/evaluation/doubles";

/** A recorded tree without its layout and annotations. */
export const bare = (recorded) => recorded.replace(/\^#\*expr\.\w+#/g, "").replace(/\n *(\/\/ \w+)?/g, "");

const ESCAPES = { 7: "a", 8: "b", 9: "t", 10: "n", 11: "v", 12: "f", 13: "r", 34: '"', 92: "\\" };

function escaped(code, asByte) {
  const hex = (width) => code.toString(16).padStart(width, "0");
  if (ESCAPES[code]) return `\\${ESCAPES[code]}`;
  if (code < 32 || code === 127 || (asByte && code > 127)) return `\\x${hex(2)}`;
  const char = String.fromCodePoint(code);
  if (code === 32 || !/[\p{C}\p{Z}]/u.test(char)) return char;
  return code > 0xffff ? `\\U${hex(8)}` : `\\u${hex(4)}`;
}

const quoted = (text) => `"${Array.from(text, (char) => escaped(char.codePointAt(0))).join("")}"`;

function literal({ type, value }) {
  if (type === "string") return quoted(value);
  if (type === "double") return generalText(value);
  if (type !== "bytes") return `${value}${type === "uint" ? "u" : ""}`;
  return isUtf8(value)
    ? `b${quoted(Buffer.from(value).toString())}`
    : `b"${Array.from(value, (byte) => escaped(byte, true)).join("")}"`;
}

/** The start, condition, step and result of each standard macro's expansion, by name and number of arguments. */
const LOOPS = {
  all2: (_, test) => `true,@not_strictly_false(@result),_&&_(@result,${test}),@result`,
  exists2: (_, test) => `false,@not_strictly_false(!_(@result)),_||_(@result,${test}),@result`,
  exists_one2: (_, test) => `0,true,_?_:_(${test},_+_(@result,1),@result),_==_(@result,1)`,
  map2: (_, result) => `[],true,_+_(@result,[${result}]),@result`,
  map3: (_, test, result) => `[],true,_?_:_(${test},_+_(@result,[${result}]),@result),@result`,
  filter2: (name, test) => LOOPS.map3(name, test, name),
};

function call({ target, name, args }) {
  const loop = target && LOOPS[name.text + args.length];
  if (loop) return `__comprehension__(${dump(args[0])},${dump(target)},@result,${loop(...args.map(dump))})`;
  if (!target && name.text === "has" && args.length === 1) return `${dump(args[0])}~test-only~`;
  return `${target ? `${dump(target)}.` : ""}${name.text}(${args.map(dump)})`;
}

/** Our tree as cel-go prints its own. */
export function dump(grouped) {
  const node = ungroup(grouped);
  switch (node.kind) {
    case "literal":
      return literal(node);
    case "ident":
      return node.name;
    case "select":
      return `${dump(node.operand)}.${node.field.text}`;
    case "index":
      return `_[_](${dump(node.operand)},${dump(node.index)})`;
    case "call":
      return call(node);
    case "unary":
      return withoutDoubleSign(node) ? dump(withoutDoubleSign(node)) : `${node.operator}_(${dump(node.operand)})`;
    case "binary":
      return `${node.operator === "in" ? "@in" : `_${node.operator}_`}(${dump(node.left)},${dump(node.right)})`;
    case "conditional":
      return `_?_:_(${[node.test, node.whenTrue, node.whenFalse].map(dump)})`;
    case "list":
      return `[${node.elements.map(({ value }) => dump(value))}]`;
    case "map":
      return `{${node.entries.map(({ key, value }) => `${dump(key)}:${dump(value)}`)}}`;
    case "message":
      return `${node.typeName.text}{${node.fields.map(({ name, value }) => `${name.text}:${dump(value)}`)}}`;
    default:
      return "<missing>";
  }
}
