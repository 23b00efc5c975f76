import type { TextEdit } from "./edit";
import type { Finding } from "./finding";
import { touches } from "./range";

/**
 * Each finding's first safe fix, or with `unsafe` its first of any kind, leaving for another pass those that touch a fix
 * already taken.
 */
export function safeEdits(findings: readonly Finding[], unsafe = false): { edits: TextEdit[]; fixed: number } {
  const edits: TextEdit[] = [];
  let fixed = 0;
  for (const finding of findings) {
    const fix = finding.fixes.find(({ safety }) => safety === "safe") ?? (unsafe ? finding.fixes[0] : undefined);
    if (!fix || fix.edits.some((edit) => edits.some((taken) => touches(edit.range, taken.range)))) continue;
    edits.push(...fix.edits);
    fixed++;
  }
  return { edits, fixed };
}
