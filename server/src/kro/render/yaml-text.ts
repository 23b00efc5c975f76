import { Document, Pair, Scalar, YAMLMap, YAMLSeq, type Node as YamlNode } from "yaml";
import { resolvePlain } from "../../yaml/plain";
import { isData } from "./data";

/** In this schema every scalar is text, so the library neither quotes nor respells what we and the author chose. */
export const AS_WRITTEN = { schema: "failsafe" } as const;

export const LAYOUT = { lineWidth: 0, doubleQuotedAsJSON: true } as const;

/** kubectl reads these as text, but other readers of YAML 1.1 see dates, base 60, a merge or a default. */
const READ_OTHERWISE = /^(\d{4}-\d\d?-\d\d?([Tt ].*)?|[-+]?\d[\d_]*(:\d\d?)+(\.[\d_]*)?|<<|=)$/;

/** YAML 1.1 forbids these, or takes them for line breaks, and JSON leaves them bare. */
const UNESCAPED = /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g;

export const escapeControls = (text: string): string =>
  text.replace(UNESCAPED, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);

export function yamlNode(value: unknown): YamlNode {
  if (Array.isArray(value)) return Object.assign(new YAMLSeq(), { items: value.map(yamlNode) });
  if (isData(value)) {
    const items = Object.entries(value).map(([key, member]) => new Pair(yamlNode(key), yamlNode(member)));
    return Object.assign(new YAMLMap(), { items });
  }
  // YAML 1.1 wants a point before an exponent.
  const scalar = new Scalar(typeof value === "number" ? String(value).replace(/^(-?\d)e/, "$1.0e") : String(value));
  if (typeof value === "string" && needsQuotes(value)) scalar.type = "QUOTE_DOUBLE";
  return scalar;
}

const needsQuotes = (text: string): boolean =>
  resolvePlain(text) !== text || READ_OTHERWISE.test(text) || escapeControls(text) !== text || /^\s|\n\s+$/.test(text);

/** YAML that kubectl reads back as `value`. */
export const yamlText = (value: unknown): string =>
  escapeControls(new Document(yamlNode(value), AS_WRITTEN).toString(LAYOUT));
