import type { Severity } from "../text/finding";
import { doubtUnder } from "../typekro/lowering/versions";
import { placeOf } from "../typekro/values/places";
import type { FaultKind } from "../typekro/values/types";
import type { Rule, Subjects } from "./rule";

interface Definition extends Pick<Rule, "id" | "summary"> {
  readonly fault: FaultKind;
  /** What to do about it. */
  readonly advice?: string;
  readonly severity?: Severity;
  /** The severity under a composition's own options, or nothing if they allow it. */
  readonly under?: (composition: Subjects["composition"]) => Severity | undefined;
}

/** A rule that reports one kind of fault that the interpreter found in a composition's source. */
export function sourceFault({ id, summary, fault, advice, severity = "error", under }: Definition): Rule {
  const structural = id.startsWith("structure/");
  return {
    id,
    severity,
    summary,
    check: {
      *composition(composition) {
        const { faults, installed, allowStructuralSpecDependence } = composition;
        const usual = under ? under(composition) : structural && allowStructuralSpecDependence ? "warning" : severity;
        const unverified = structural || id.startsWith("hoisted/");
        for (const { kind, node, range, effect, related, fixes, rejected } of usual ? faults : []) {
          if (kind !== fault) continue;
          const doubt = unverified && !rejected && doubtUnder(installed);
          const message = [effect, advice, doubt].filter(Boolean).join(" ");
          yield { ...placeOf(node, range), severity: doubt ? "warning" : usual, message, related, fixes: fixes?.() };
        }
      },
    },
  };
}
