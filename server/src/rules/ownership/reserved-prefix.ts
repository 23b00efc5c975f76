import { NEWEST, RELEASES } from "../../kro/releases";
import { OWNERSHIP_LABELS } from "../../kube/ownership/labels";
import { unsafeFix } from "../../text/finding";
import { code } from "../../text/words";
import type { Rule } from "../rule";
import { labelKeys, refusedPrefix, removal } from "./shared/keys";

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
        const noun = use === "object" ? "labels" : "annotations";
        const known = use === "object" ? OWNERSHIP_LABELS.get(key.name) : undefined;
        const bare = key.name.slice(prefix.length);
        const first = RELEASES.find((release) => refusedPrefix(placed, release));
        const refusal = now
          ? "kro refuses"
          : `kro ${kro.release.version} accepts this, but from ${first?.version} on it refuses`;
        yield {
          ...key.place,
          severity: now ? "error" : "warning",
          message: `${refusal} a template whose ${noun} start with ${code(prefix)}. ${known ? `As for ${code(key.name)}, kro sets it itself.` : "Use a prefix of your own."}`,
          fixes: [
            ...(known || !bare ? [] : unsafeFix(`Change to ${code(bare)}`, key.rewrite?.(bare))),
            ...removal(key),
          ],
          acceptedBy: (release) => !refusedPrefix(placed, release),
        };
      }
    },
  },
};
