import { safeFix } from "../../text/finding";
import { code } from "../../text/words";
import { quote, sourceOf } from "../../yaml/edits";
import type { Rule } from "../rule";

export const booleanKey: Rule = {
  id: "yaml/boolean-key",
  severity: "warning",
  summary: "A key such as `on` or `n` is a boolean to kubectl.",
  check: {
    file: ({ yaml }) =>
      yaml.booleanKeys.map((key) => ({
        range: key,
        message: `kubectl reads the key ${code(sourceOf(key))} as a boolean, and sends it as \`${key.value}\`. Quote it.`,
        fixes: safeFix("Quote the key", quote(key)),
      })),
  },
};
