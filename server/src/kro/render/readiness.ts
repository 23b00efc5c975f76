import { fromJson } from "../../cel/evaluation/from-json";
import { code } from "../../text/words";
import type { TypedGraph } from "../model/typed-graph";
import { withoutUnknownNames } from "../read/emitted";
import type { Field, GraphNode } from "../read/node";
import type { Data } from "./data";
import { type BranchListener, Evaluation } from "./evaluation";
import { Halt, orHalt } from "./halt";
import { secretsOf } from "./secrets";

/** One object of a resource. An external one is never applied, and one that is not in the cluster not observed. */
export interface Member {
  readonly applied?: Data;
  readonly observed?: Data;
}

export interface Unready {
  readonly object: Data;
  readonly field: Field;
  readonly halt: Halt;
}

export const conditionText = ({ whole, scalar }: Field): string =>
  code(withoutUnknownNames(whole?.text.trim() ?? scalar.value));

/** Only observed objects are judged. kro gives them to `readyWhen` without their schema. */
export function firstUnready(
  graph: TypedGraph,
  { id, collection, bySelector, readyWhen, grammar }: GraphNode,
  members: readonly Member[],
  onBranch?: BranchListener,
): Unready | undefined {
  for (const { applied, observed: object } of members) {
    if (!object) continue;
    const own = { value: () => fromJson(object), secrets: secretsOf(applied, object) };
    // In a Graph the id still means the whole list.
    const all = {
      value: () => fromJson(members.map(({ observed }) => observed)),
      secrets: own.secrets.length > 0 ? [[]] : [],
    };
    const whole = collection && !grammar.awaitsReadiness ? all : undefined;
    const scope = (name: string) => (name === (collection ? "each" : id) ? own : name === id ? whole : undefined);
    const evaluation = new Evaluation(graph, scope, undefined, undefined, onBranch);
    for (const field of readyWhen) {
      const ready = orHalt(() => evaluation.test(field));
      if (ready === false)
        return { object, field, halt: new Halt("waiting", `\`readyWhen\` is false: ${conditionText(field)}.`) };
      if (!(ready instanceof Halt)) continue;
      const halt =
        bySelector && grammar.awaitsReadiness
          ? new Halt("waiting", "kro cannot evaluate `readyWhen` on a selector.")
          : ready;
      return { object, field, halt };
    }
  }
  return undefined;
}
