import type { Field } from "../../kro/read/node";
import { code } from "../../text/words";

/** What kro does when an expression in this field reads what is not there. */
export function harmIn({ position, resource }: Field): string {
  if (!resource) return "the status field is left unset";
  const id = code(resource.id);
  return position === "includeWhen" ? `the \`includeWhen\` of ${id} cannot be decided` : `kro does not apply ${id}`;
}
