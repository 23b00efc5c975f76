import { isScript, shownPath } from "../../host/paths";
import type { TypedGraph } from "../../kro/model/typed-graph";
import type { TypedRgd } from "../../kro/model/typed-rgd";
import { wellFormedGvk } from "../../kro/read/node";
import { type Rendering, type RenderOptions, render } from "../../kro/render";
import type { Data } from "../../kro/render/data";
import { ownInstance, refusals } from "../../kro/render/instance";
import { refusalText } from "../../kro/render/refusals";
import { gvkName } from "../../kube/gvk";
import { type FileAnalysis, refusalsIn, rgdsOf, standalonesOf } from "../../project/analysis";
import { UserError } from "../../text/user-error";
import { code, series } from "../../text/words";
import { headOf, type Node, nearestNode, textAt } from "../../yaml/tree";
import { dataOf, type Located, sayAt, sayFinding } from "./inputs";

/** What to render an RGD or a Graph with. */
export interface Scenario {
  /** Exactly one must be an instance of the RGD. Absent for a Graph, which needs none. */
  readonly candidates: readonly Located[] | undefined;
  /** Which Graph is meant, as `NAME` or `NAMESPACE/NAME`. It is needed only where a file has several. */
  readonly graph?: string | undefined;
  /** Where they come from, as a message names it. */
  readonly origin: string;
  readonly observed: readonly Located[] | undefined;
}

export interface Attempt {
  /** Absent when there are errors. */
  readonly rendering?: Rendering;
  /** Why kro would refuse the RGD, or the API server the instance. */
  readonly errors: readonly string[];
  /** The RGD and its instance. Absent when the RGD has errors. */
  readonly subject?: { readonly graph: TypedGraph; readonly instance: Data };
}

export function isInstanceOf({ source }: TypedRgd, node: Node): boolean {
  const gvk = wellFormedGvk(node);
  return gvk !== undefined && source.gvk !== undefined && gvkName(gvk) === gvkName(source.gvk);
}

/** Each graph of a file that the scenario may mean, with its instance and where that is written. */
export function subjectsOf(
  analysis: FileAnalysis | undefined,
  { candidates, graph: name }: Pick<Scenario, "candidates" | "graph">,
) {
  const ofRgds = (candidates ?? []).flatMap((written) => {
    const graph: TypedGraph | undefined = rgdsOf(analysis).find((each) => isInstanceOf(each, written.node));
    return graph ? { graph, instance: dataOf(written), written } : [];
  });
  if (candidates || !analysis) return ofRgds;
  return standalonesOf(analysis)
    .filter(({ source }) => [undefined, source.title.name, source.fullName].includes(name))
    .map((graph) => ({
      graph,
      instance: ownInstance(graph),
      written: { path: analysis.path, node: graph.source.node },
    }));
}

/** Throws a `UserError` unless the scenario means exactly one instance or Graph. */
export function renderScenario(
  path: string,
  analysis: FileAnalysis | undefined,
  scenario: Scenario,
  options?: RenderOptions,
): Attempt {
  const rgds = rgdsOf(analysis);
  const graphs = standalonesOf(analysis).map(({ source }) => code(source.fullName));
  if (!scenario.candidates && graphs.length === 0 && rgds.length > 0)
    throw new UserError(`${shownPath(path)} needs an \`instance\` to render.`);
  const pairs = subjectsOf(analysis, scenario);
  const [pair, another] = pairs;
  const errors = analysis
    ? refusalsIn(analysis, pair?.graph).map((each) => `${sayFinding(analysis, each)} [${each.rule}]`)
    : [];
  if (errors.length > 0) return { errors: [`${shownPath(path)} has errors, so kro would refuse it.`, ...errors] };
  if (rgds.length + graphs.length === 0) {
    const why = analysis?.findings[0]?.message ?? "It has none, or the configuration excludes it.";
    throw new UserError(
      `There is no ${isScript(path) ? "composition" : "ResourceGraphDefinition"} to render in ${shownPath(path)}, and no Graph. ${why}`,
    );
  }
  if (!scenario.candidates && (!pair || another))
    throw new UserError(`Name one Graph of ${shownPath(path)} with ${scenario.origin}: ${series(graphs, "or")}.`);
  if (scenario.candidates && rgds.length === 0)
    throw new UserError(`${shownPath(path)} holds a Graph, which takes no instance.`);
  if (!pair) throw new UserError(mismatch(path, rgds, scenario));
  if (another) throw new UserError(`${scenario.origin} holds ${pairs.length} instances. Give one at a time.`);

  const { graph, instance, written } = pair;
  const refused = refusals(graph, instance).map((refusal) =>
    sayAt(written.path, written.node.source, headOf(nearestNode(written.node, refusal.path)), refusalText(refusal)),
  );
  const subject = { graph, instance };
  if (refused.length > 0) return { subject, errors: ["The API server would refuse the instance.", ...refused] };
  return { subject, rendering: render(graph, instance, scenario.observed?.map(dataOf), options), errors: [] };
}

function mismatch(path: string, rgds: readonly TypedRgd[], { candidates = [], origin }: Scenario): string {
  const defined = rgds.flatMap(({ source: { gvk } }) => (gvk ? code(gvkName(gvk)) : []));
  const given = candidates.map(({ node }) =>
    code(`${textAt(node, "apiVersion")?.value} ${textAt(node, "kind")?.value}`),
  );
  return `${shownPath(path)} defines ${series(defined)}, but ${origin} holds ${series([...new Set(given)]) || "no object"}.`;
}
