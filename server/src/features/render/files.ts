import { shownPath } from "../../host/paths";
import type { RenderOptions } from "../../kro/render";
import { asJson, asYaml, isProvisional, NOT_FOR_APPLYING } from "../../kro/render/output";
import { concealed, HIDDEN, holdsSecret, revealed } from "../../kro/render/secrets";
import type { Workspace } from "../../project/workspace";
import { check } from "../check/file";
import { requireValid } from "../open";
import { readObjects } from "./inputs";
import { renderScenario } from "./scenario";

export interface RenderRequest extends RenderOptions {
  readonly rgd: string;
  readonly instance?: string | undefined;
  readonly graph?: string;
  readonly observed?: readonly string[];
  readonly format: "yaml" | "json";
  readonly showSecrets?: boolean;
}

/** Renders the instance in one file with the RGD in another, or a Graph by itself. What stood in the way goes to the host's warnings. */
export async function renderFiles(
  workspace: Workspace,
  request: RenderRequest,
): Promise<{ text: string; failed: boolean }> {
  const { host } = workspace;
  const { rgd, instance, observed, format, showSecrets } = request;
  requireValid(host, workspace.configuration(rgd));
  const scenario = {
    candidates: instance === undefined ? undefined : readObjects(workspace, instance),
    graph: request.graph,
    origin: instance === undefined ? "--graph" : shownPath(instance),
    observed: observed?.flatMap((file) => readObjects(workspace, file)),
  };
  const analysis = await check(workspace, rgd, workspace.documents.requireText(rgd));
  const { rendering, errors } = renderScenario(rgd, analysis, scenario, request);
  if (rendering && isProvisional(rendering)) host.warn(NOT_FOR_APPLYING);
  if (!showSecrets && rendering?.objects.some(({ marked }) => holdsSecret(marked))) {
    host.warn(`Values from observed Secrets are printed as ${HIDDEN}. --show-secrets prints them.`);
  }
  if (errors.length > 0) host.warn(errors.join("\n"));
  for (const { id, reason } of rendering?.failed ?? []) host.warn(`${id} failed. ${reason}`);
  for (const { id, reason } of rendering?.refused ?? []) host.warn(`The API server would refuse ${id}: ${reason}`);
  const secrecy = showSecrets ? revealed : concealed;
  const text = format === "json" ? asJson(rendering, errors, secrecy) : rendering ? asYaml(rendering, secrecy) : "";
  return { text, failed: !rendering || rendering.failed.length + rendering.refused.length > 0 };
}
