import { isWithin, shownPath } from "../../host/paths";
import type { ServedKind } from "../../kube/discovery/served";
import type { Gvk } from "../../kube/gvk";
import { groupKindName } from "../../kube/ownership/applyset";
import type { Workspace } from "../../project/workspace";
import { UserError } from "../../text/user-error";
import { advice, code, nearest, series } from "../../text/words";

/** `name` is a kind as kubectl takes it: in any case, singular or plural, with or without its group. */
export async function findRgd(workspace: Workspace, target: string, name: string, served: readonly ServedKind[]) {
  const index = workspace.folderOf(target);
  await index.scan();
  const paths =
    workspace.host.files.typeOf(target) === "file"
      ? [target]
      : index.rgdFiles().filter((path) => isWithin(target, path));
  const all = paths.flatMap((path) =>
    workspace.documents.manifests(path).rgds.flatMap(({ gvk }) => (gvk ? { path, gvk } : [])),
  );
  const namesOf = (gvk: Gvk) =>
    [gvk.kind, ...served.filter((kind) => groupKindName(kind) === groupKindName(gvk)).map(({ plural }) => plural)]
      .flatMap((word) => [word, `${word}.${gvk.group}`])
      .map((word) => word.toLowerCase());
  const matching = all.filter(({ gvk }) => namesOf(gvk).includes(name.toLowerCase()));
  const [first, second] = matching;
  if (second) {
    const files = series([...new Set(matching.map(({ path }) => shownPath(path)))]);
    throw new UserError(
      `${code(name)} is defined more than once, in ${files}. Name the RGD's file after the instance.`,
    );
  }
  if (first) return first;
  const kinds = [...new Set(all.map(({ gvk }) => gvk.kind))];
  throw new UserError(
    `No RGD in ${shownPath(target)} defines ${code(name)}.${advice(nearest(name, kinds), kinds, "kinds")}`,
  );
}
