import { dirname } from "node:path";
import { isScript, shownPath } from "../../host/paths";
import { RGD_KIND } from "../../kro/read/rgd";
import { textsAt } from "../../project/git-history";
import { History } from "../../project/history";
import type { Workspace } from "../../project/workspace";
import { earlierScripts, preferCompositions } from "./compositions";
import type { FoundInstance, Inventory } from "./inventory";
import { composedIn, filesOf, foundInstance, inventoryOf, variantOf } from "./inventory";
import type { InstancePair, Plan } from "./plan";
import { planPairs, refusedAmong, settled } from "./plan";

/** What applying the files in `targets` does to a cluster that holds the repository as it was at `ref`. */
export async function planAgainst(workspace: Workspace, targets: readonly string[], ref: string): Promise<Plan> {
  const plans: Plan[] = [];
  for (const root of new Set(targets.map((target) => workspace.optionsFor(target).root))) {
    const directory = workspace.host.files.typeOf(root) === "file" ? dirname(root) : root;
    const committed = await textsAt(workspace.host, ref, directory, "apiVersion");
    const scripts = await earlierScripts(workspace, root, ref, directory);
    const present = await filesOf(workspace, root);
    const index = workspace.folderOf(root);
    const earlier = [...committed].filter(([path]) => index.covers(path));
    const before = variantOf(workspace, [...present.map((path) => [path, ""] as const), ...scripts, ...earlier]);
    const paths = [...new Set([...present, ...(await filesOf(before, root))])].sort();
    const rgdTexts = new Map([...committed].filter(([, text]) => text.includes(RGD_KIND)));
    const after = variantOf(workspace, [], new History(ref, rgdTexts, workspace.host.files));
    const edited = paths.filter((path) => before.documents.text(path) !== after.documents.text(path));
    const isEdited = (_: string, imports: ReadonlySet<string>) => [...imports].some((each) => scripts.has(each));
    const composed = await composedIn(after, root, isEdited);
    await preferCompositions(before, await composedIn(before, root, isEdited), edited);
    const outranked = await preferCompositions(after, composed, edited);
    const refusedRgds = await refusedAmong(
      after,
      [...edited, ...composed.keys()],
      (path) => before.documents.text(path) ?? "",
    );
    // An instance of a refused composition goes on under the RGD that it had.
    const inForce = (found: FoundInstance): FoundInstance =>
      refusedRgds.some(({ path }) => isScript(path) && path === found.definer?.path)
        ? foundInstance(before, found.path, found.instance)
        : found;
    const plan = await settled([before, after], () => {
      const [old, now] = [inventoryOf(before, paths), inventoryOf(after, paths)];
      const unread = new Map([...old.unread, ...now.unread]);
      const readable = ({ objects }: Inventory) => objects.filter(({ path }) => !unread.has(path));
      const unplanned = [...unread]
        .filter(([path]) => edited.includes(path))
        .map(([path, why]) => `${shownPath(path)}: ${why}.`);
      return {
        ...planPairs(paired(readable(old), readable(now).map(inForce)), targets),
        refusedRgds,
        unplanned: [...unplanned, ...outranked],
      };
    });
    plans.push(plan);
  }
  return {
    instances: plans.flatMap(({ instances }) => instances),
    unchanged: plans.reduce((sum, { unchanged }) => sum + unchanged, 0),
    refusedRgds: plans.flatMap(({ refusedRgds }) => refusedRgds),
    unplanned: plans.flatMap(({ unplanned }) => unplanned),
  };
}

/** By identity: within one file first, since overlays repeat an identity, and then for an instance that has moved. */
function paired(old: readonly FoundInstance[], now: readonly FoundInstance[]): InstancePair[] {
  const pairs = new Map<FoundInstance, FoundInstance>();
  const left = new Set(old);
  for (const keyOf of [
    ({ path, identity }: FoundInstance) => `${identity} ${path}`,
    ({ identity }: FoundInstance) => identity,
  ]) {
    const byKey = new Map([...left].map((each) => [keyOf(each), each]));
    for (const next of now) {
      const earlier = pairs.has(next) ? undefined : byKey.get(keyOf(next));
      if (earlier && left.delete(earlier)) pairs.set(next, earlier);
    }
  }
  return [
    ...now.map((next): InstancePair => [pairs.get(next), next]),
    ...[...left].map((earlier): InstancePair => [earlier, undefined]),
  ];
}
