export const MANIFEST = "kubernetes_manifest";

/** A string as HCL writes it, in which nothing is a template. */
export function hclString(text: string): string {
  const escaped = text
    .replace(/["\\]/g, "\\$&")
    .replace(/\p{Cc}/gu, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`)
    .replace(/([$%])\{/g, "$1$1{");
  return `"${escaped}"`;
}

export const keyText = (key: string | number | undefined): string =>
  key === undefined ? "" : `[${typeof key === "number" ? key : hclString(key)}]`;

/** The address of the block that an instance comes from: `module.a["x"].t.b[0]` gives `module.a.t.b`. */
export const withoutKeys = (address: string): string => address.replace(/\[(?:"(?:[^"\\]|\\.)*"|[^\]"]*)\]/g, "");

/** Whether `pattern` is this instance's address, or that of a block or module around it. */
export const covers = (pattern: string, address: string): boolean =>
  [address, withoutKeys(address)].some(
    (each) => each.startsWith(pattern) && /^([.[]|$)/.test(each.slice(pattern.length)),
  );
