import { textAt } from "../../yaml/tree";
import type { Rgd } from "./rgd";

/** An RGD's annotation. It lists the fields of the instance's spec whose values must not be shown. */
export const SENSITIVE_FIELDS = "kro-analyzer/sensitive-fields";

/** Earlier imports named them only in a comment. */
const NOTED = /is sensitive\. While the instance lacks `spec\.(\w+)`/g;

export function sensitiveFields({ node, file }: Rgd): string[] {
  const listed = textAt(node, "metadata", "annotations", SENSITIVE_FIELDS)?.value.match(/[^\s,]+/g) ?? [];
  return [...listed, ...Array.from(file.text.matchAll(NOTED), ([, name = ""]) => name)];
}
