import { shownPath } from "../host/paths";
import { toMermaid } from "../ide/mermaid";
import { picturesOf } from "../ide/picture";
import type { Workspace } from "../project/workspace";
import { UserError } from "../text/user-error";
import { check } from "./check/file";
import { requireValid } from "./open";

/** The graphs of a file, as Mermaid. */
export async function drawGraphs(workspace: Workspace, path: string): Promise<string> {
  requireValid(workspace.host, workspace.configuration(path));
  const analysis = await check(workspace, path, workspace.documents.requireText(path));
  if (analysis?.graphs.length) return toMermaid(picturesOf(analysis));
  const reason = analysis?.findings[0]?.message ?? "";
  throw new UserError(`Found no RGD or composition to draw in ${shownPath(path)}. ${reason}`.trim());
}
