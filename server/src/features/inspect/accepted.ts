import type { Difference } from "../../kube/ownership/drift";
import type { ConfigurationValues } from "../../project/configuration-schema";
import { stepsText } from "../../rules/live/shared/inspection";

export type Accepted = NonNullable<ConfigurationValues["acceptedDrift"]>;

/** `*` stands for any text. Brackets and dots are part of a path, so this is no glob. */
const sourceOf = (pattern: string): string =>
  pattern
    .split(/\*+/)
    .map((part) => part.replace(/[^\w]/g, "\\$&"))
    .join(".*");

/** The difference without the managers that the configuration accepts there; nothing, if that is all of them. */
export function unaccepted(difference: Difference, kind: string, accepted: Accepted): Difference[] {
  const path = stepsText(difference.steps);
  const entries = accepted.filter(
    (entry) => (entry.kind ?? kind) === kind && new RegExp(`^${sourceOf(entry.path ?? "*")}($|[.[])`, "s").test(path),
  );
  if (entries.some(({ manager }) => manager === undefined)) return [];
  const managers = difference.managers.filter(
    ({ name }) => !entries.some(({ manager = "" }) => new RegExp(`^${sourceOf(manager)}$`).test(name)),
  );
  return managers.length === 0 && difference.managers.length > 0 ? [] : [{ ...difference, managers }];
}
