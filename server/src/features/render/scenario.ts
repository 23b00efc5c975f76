import { isScript, shownPath } from "../../host/paths";
import type { TypedRgd } from "../../kro/model/typed-rgd";
import { wellFormedGvk } from "../../kro/read/node";
import { type Rendering, type RenderOptions, render } from "../../kro/render";
import type { Data } from "../../kro/render/data";
import { refusals } from "../../kro/render/instance";
import { refusalText } from "../../kro/render/refusals";
import { gvkName } from "../../kube/gvk";
import { type FileAnalysis, refusalsIn, rgdsOf } from "../../project/analysis";
import { UserError } from "../../text/user-error";
import { code, series } from "../../text/words";
import { headOf, type Node, nearestNode, textAt } from "../../yaml/tree";
import { dataOf, type Located, sayAt, sayFinding } from "./inputs";

/** What to render an RGD with. Exactly one of `candidates` must be its instance. */
export interface Scenario {
  readonly candidates: readonly Located[];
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
  readonly subject?: { readonly rgd: TypedRgd; readonly instance: Data };
}

export function isInstanceOf({ source }: TypedRgd, node: Node): boolean {
  const gvk = wellFormedGvk(node);
  return gvk !== undefined && source.gvk !== undefined && gvkName(gvk) === gvkName(source.gvk);
}

/** Throws a `UserError` when the file has no RGD, or the scenario no single instance of one. */
export function renderScenario(
  path: string,
  analysis: FileAnalysis | undefined,
  scenario: Scenario,
  options?: RenderOptions,
): Attempt {
  const rgds = rgdsOf(analysis);
  const pairs = scenario.candidates.flatMap((instance) => {
    const rgd = rgds.find((each) => isInstanceOf(each, instance.node));
    return rgd ? { rgd, instance } : [];
  });
  const [pair, another] = pairs;
  const errors = analysis
    ? refusalsIn(analysis, pair?.rgd).map((each) => `${sayFinding(analysis, each)} [${each.rule}]`)
    : [];
  if (errors.length > 0) return { errors: [`${shownPath(path)} has errors, so kro would refuse it.`, ...errors] };
  if (rgds.length === 0) {
    const why = analysis?.findings[0]?.message ?? "It has none, or the configuration excludes it.";
    throw new UserError(
      `There is no ${isScript(path) ? "composition" : "ResourceGraphDefinition"} to render in ${shownPath(path)}. ${why}`,
    );
  }
  if (!pair) throw new UserError(mismatch(path, rgds, scenario));
  if (another) throw new UserError(`${scenario.origin} holds ${pairs.length} instances. Give one at a time.`);

  const { rgd, instance } = pair;
  const data = dataOf(instance);
  const refused = refusals(rgd, data).map((refusal) =>
    sayAt(instance.path, instance.node.source, headOf(nearestNode(instance.node, refusal.path)), refusalText(refusal)),
  );
  const subject = { rgd, instance: data };
  if (refused.length > 0) return { subject, errors: ["The API server would refuse the instance.", ...refused] };
  return { subject, rendering: render(rgd, data, scenario.observed?.map(dataOf), options), errors: [] };
}

function mismatch(path: string, rgds: readonly TypedRgd[], { candidates, origin }: Scenario): string {
  const defined = rgds.flatMap(({ source: { gvk } }) => (gvk ? code(gvkName(gvk)) : []));
  const given = candidates.map(({ node }) =>
    code(`${textAt(node, "apiVersion")?.value} ${textAt(node, "kind")?.value}`),
  );
  return `${shownPath(path)} defines ${series(defined)}, but ${origin} holds ${series([...new Set(given)]) || "no object"}.`;
}
