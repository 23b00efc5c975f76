import type { NearMiss } from "../../kro/read/near-miss";
import { apiVersionOf, type Gvk } from "../../kube/gvk";
import { unsafeFix } from "../../text/finding";
import { code, series } from "../../text/words";
import { setValue } from "../../yaml/edits";
import { asText, headOf } from "../../yaml/tree";
import type { Report } from "../rule";

/** Marks what differs from the kind that was meant, and offers to change it. */
export function wrongKindReport({ node, apiVersion, kind }: NearMiss, meant: Gvk, consequence: string): Report {
  const differences = [
    { entry: apiVersion, key: "apiVersion", value: apiVersionOf(meant) },
    { entry: kind, key: "kind", value: meant.kind },
  ].filter(({ entry, key, value }) => entry?.name !== key || asText(entry.value)?.value !== value);
  const edits = differences.map(({ entry, key, value }) => {
    const text = asText(entry?.value);
    return entry && text && [...(entry.name === key ? [] : setValue(entry.key, key)), ...setValue(text, value)];
  });
  const [first] = differences;
  const invisible = differences.some(({ entry }) => `${entry?.name}${asText(entry?.value)?.value}`.includes("\u00a0"));
  const lines = series(differences.map(({ key, value }) => code(`${key}: ${value}`)));
  return {
    range: first?.entry ? (first.entry.name === first.key ? headOf(first.entry.value) : first.entry.key) : headOf(node),
    message: `${consequence} Write ${lines}${invisible ? ", without the no-break space" : ""}.`,
    fixes: unsafeFix(`Change to ${lines}`, edits.every((each) => each !== undefined) ? edits.flat() : undefined),
  };
}
