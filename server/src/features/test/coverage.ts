import { walk } from "../../cel/ast";
import { shownPath } from "../../host/paths";
import type { TypedGraph } from "../../kro/model/typed-graph";
import type { SourceGraph } from "../../kro/read/graph";
import type { Data } from "../../kro/render/data";
import { Halt, orHalt } from "../../kro/render/halt";
import { storedInstance } from "../../kro/render/instance";
import { Run } from "../../kro/render/run";
import { statusOf } from "../../kro/render/status";
import type { FileAnalysis } from "../../project/analysis";
import type { Range } from "../../text/range";
import { code, count } from "../../text/words";
import { sayAt } from "../render/inputs";

/** A resource to render, or a result for a condition to have. */
interface Goal {
  readonly range: Range;
  readonly subject: string;
  readonly result: "rendered" | boolean;
}

/** By place, because each case file may analyse its RGD anew. */
const keyOf = ({ start, end }: Range, result: Goal["result"]): string => `${start} ${end} ${result}`;

/** Which resources and branches of their RGDs the cases reach. */
export class Coverage {
  private readonly files = new Map<string, { text: string; goals: Goal[]; reached: Set<string> }>();

  include({ path, text, manifests }: FileAnalysis): void {
    if (this.files.has(path)) return;
    const goals = (manifests?.models ?? []).flatMap(({ source }) => goalsOf(source));
    // An alias repeats a condition in one place.
    const distinct = new Map(goals.map((goal) => [keyOf(goal.range, goal.result), goal]));
    this.files.set(path, { text, goals: [...distinct.values()], reached: new Set() });
  }

  trace(path: string, graph: TypedGraph, instance: Data, observed: readonly Data[] | undefined): void {
    const reach = (range: Range, result: Goal["result"]) => this.files.get(path)?.reached.add(keyOf(range, result));
    const run = new Run(graph, storedInstance(graph, instance), { observed, onBranch: reach });
    orHalt(() => statusOf(graph, run.evaluation));
    for (const [{ idNode, node, role }, outcome] of run.outcomes) {
      if (!(outcome instanceof Halt) && (outcome.members.length > 0 || role === "def" || role === "graph"))
        reach(idNode ?? node, "rendered");
    }
  }

  report(): string[] {
    return [...this.files].flatMap(([path, { text, goals, reached }]) => {
      const missed = goals.filter(({ range, result }) => !reached.has(keyOf(range, result)));
      const share = (counts: (goal: Goal) => boolean) => {
        const all = goals.filter(counts).length;
        return [all - missed.filter(counts).length, all] as const;
      };
      const [rendered, resources] = share(({ result }) => result === "rendered");
      const [taken, branches] = share(({ result }) => result !== "rendered");
      return [
        `${shownPath(path)}: ${rendered} of ${count(resources, "resource")} and ${taken} of ${branches} branches are reached.`,
        ...missed
          .sort((a, b) => a.range.start - b.range.start)
          .map(({ range, subject, result }) => `  ${sayAt(path, text, range, `${code(subject)} is never ${result}.`)}`),
      ];
    });
  }
}

function goalsOf({ resources, expressions }: SourceGraph): Goal[] {
  const goals: Goal[] = [];
  const condition = (range: Range, text: string) => {
    for (const result of [true, false]) goals.push({ range, subject: text.trim().replace(/\s*\n\s*/g, " "), result });
  };
  for (const { path, idNode, node, includeWhen } of resources) {
    goals.push({ range: idNode ?? node, subject: path, result: "rendered" });
    for (const { scalar, whole } of includeWhen) condition(scalar, whole?.text ?? scalar.value);
  }
  for (const expression of expressions) {
    walk(expression.parsed.root, (node) => {
      if (node.kind === "conditional") condition(expression.rangeOf(node.test), expression.textOf(node.test));
    });
  }
  return goals;
}
