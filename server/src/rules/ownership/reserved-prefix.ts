import { type Kro, NEWEST, RELEASES, type Release } from "../../kro/releases";
import { OWNERSHIP_LABELS } from "../../kube/ownership/labels";
import { unsafeFix } from "../../text/finding";
import { code } from "../../text/words";
import type { Report, Rule } from "../rule";
import { labelKeys, type PlacedKey, refusedPrefix, removal } from "./shared/keys";

export const reservedPrefix: Rule = {
  id: "ownership/reserved-prefix",
  severity: "error",
  summary: "A template's label or annotation starts with a prefix that kro keeps for itself.",
  check: {
    *topology(topology, { kro }) {
      for (const placed of labelKeys(topology)) {
        const { key, use } = placed;
        const now = refusedPrefix(placed, kro.release);
        const prefix = now ?? refusedPrefix(placed, NEWEST);
        if (!prefix) continue;
        const gate = gateOf(placed, NEWEST);
        if (gate && !topology.standalone && (gateOf(placed, kro.release) || kro.source === "assumed")) {
          if (!kro.gates.includes(gate)) yield ungated(placed, gate, kro);
          continue;
        }
        const noun = use === "object" ? "labels" : "annotations";
        const known = use === "object" ? OWNERSHIP_LABELS.get(key.name) : undefined;
        const bare = key.name.slice(prefix.length);
        const first = RELEASES.find((release) => refusedPrefix(placed, release));
        const refusal = topology.standalone
          ? "kro takes this in a Graph, but may overwrite it, and in an RGD refuses"
          : now
            ? "kro refuses"
            : `kro ${kro.release.version} accepts this, but from ${first?.version} on it refuses`;
        yield {
          ...key.place,
          severity: now && !topology.standalone ? "error" : "warning",
          message: `${refusal} a template whose ${noun} start with ${code(prefix)}. ${known ? `As for ${code(key.name)}, kro sets it itself.` : "Use a prefix of your own."}`,
          fixes: [
            ...(known || !bare ? [] : unsafeFix(`Change to ${code(bare)}`, key.rewrite?.(bare))),
            ...removal(key),
          ],
          acceptedBy: (release) => !refusedPrefix(placed, release) || kro.gates.includes(gateOf(placed, release) ?? ""),
        };
      }
    },
  },
};

/** The gate with which this version takes the key all the same. */
const gateOf = ({ use, key }: PlacedKey, { gatedAnnotations }: Release): string | undefined =>
  use === "annotations" ? gatedAnnotations.get(key.name) : undefined;

function ungated(placed: PlacedKey, gate: string, kro: Kro): Report {
  const first = RELEASES.find((release) => gateOf(placed, release));
  return {
    ...placed.key.place,
    severity: kro.source !== "assumed" && kro.gatesKnown ? "error" : "warning",
    message: `${code(placed.key.name)} needs kro ${first?.version} with the feature gate ${code(gate)}. If your kro has it on, add it to \`featureGates\` in kro-analyzer.yaml, or pass \`--feature-gates\`.`,
    offers: [{ kind: "feature-gate", gate }],
    acceptedBy: (release) => !refusedPrefix(placed, release),
  };
}
