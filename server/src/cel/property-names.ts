import { RESERVED_WORDS } from "./vocabulary";

export const isCelKeyword = (name: string): boolean => RESERVED_WORDS.has(name) || /^(true|false|null|in)$/.test(name);

const ESCAPES: Readonly<Record<string, string>> = {
  __: "__underscores__",
  ".": "__dot__",
  "-": "__dash__",
  "/": "__slash__",
};
const UNESCAPES = new Map(Object.entries(ESCAPES).map(([plain, escaped]) => [escaped, plain]));

/** How CEL spells a property, the Kubernetes way. Some names cannot be spelled at all. */
export function celName(property: string): string | undefined {
  if (/^[a-zA-Z][a-zA-Z\d]*$/.test(property)) return property;
  if (!/^[a-zA-Z_./-][\w./-]*$/.test(property)) return undefined;
  return property.replace(/__|[./-]/g, (text) => ESCAPES[text] ?? text);
}

/** The property that a CEL field name stands for. */
export function propertyName(field: string): string {
  if (!field.includes("__")) return field;
  const keyword = /^__(\w+)__$/.exec(field)?.[1];
  if (keyword && isCelKeyword(keyword)) return keyword;
  return field.replace(/__(underscores|dot|dash|slash)__/g, (text) => UNESCAPES.get(text) ?? text);
}
