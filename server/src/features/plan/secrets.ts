import { Pending } from "../../cel/evaluation/pending";
import type { Change } from "../../kro/plan/changes";
import { mapLeaves, metadataOf } from "../../kro/render/data";
import { isSecret } from "../../kro/render/predicted";
import { HIDDEN } from "../../kro/render/secrets";

/** A shorter value counts only as a whole string, or `1` would hide nearly everything. */
const SHORTEST_SOUGHT = 4;

export const withoutSecrets = (text: string, secrets: readonly string[]): string =>
  secrets.reduce(
    (rest, secret) =>
      secret.length >= SHORTEST_SOUGHT ? rest.replaceAll(secret, HIDDEN) : rest === secret && secret ? HIDDEN : rest,
    text,
  );

/** The change with no Secret's value in it, and only the name of its object. */
export function concealing(change: Change, secrets: readonly string[]): Change {
  const fields = change.fields.map((field) => {
    const isOwn = isSecret(change.object) && /^(data|stringData)$/.test(String(field.path[0]));
    const hide = (value: unknown) =>
      mapLeaves(value, (leaf) => {
        if (isOwn && leaf !== undefined) return HIDDEN;
        return typeof leaf === "string" || leaf instanceof Pending ? withoutSecrets(String(leaf), secrets) : leaf;
      });
    return { ...field, before: hide(field.before), after: hide(field.after) };
  });
  const { apiVersion, kind } = change.object;
  const { name, namespace } = metadataOf(change.object);
  return {
    ...change,
    fields,
    object: { apiVersion, kind, metadata: { name, namespace } },
    reason: change.reason && withoutSecrets(change.reason, secrets),
  };
}
