import type { Connection, KubeObject } from "../../cluster/clusters";
import { unknown } from "../../cluster/failures";
import { labelledObjects, type Members } from "../../cluster/live-reads";
import type { ListFilter } from "../../cluster/objects";
import { shownPath } from "../../host/paths";
import { metadataOf } from "../../kro/render/data";
import type { Gvk } from "../../kube/gvk";
import { groupKindName, gvkOfObject } from "../../kube/ownership/applyset";
import { fieldOf } from "../../kube/ownership/managed-fields";
import type { Workspace } from "../../project/workspace";
import { groupBy } from "../../rules/live/shared/inspection";
import { UserError } from "../../text/user-error";
import { series } from "../../text/words";
import { dataOf, readObjects } from "../render/inputs";

/** Where an inspection reads objects: a cluster, or files that `kubectl get` wrote. */
export interface Source extends Pick<Connection, "get" | "list" | "view"> {
  /** As it follows "in". */
  readonly title: string;
  /** Where an instance is looked for by default. */
  readonly namespace: string | undefined;
  /** For saved objects. They are a choice, so one that is not among them may exist all the same. */
  readonly files?: readonly string[];
  /** The objects of any kind that carry a label. */
  labelled(label: string, value: string, namespaces: readonly string[]): Promise<Members>;
}

export const clusterObjects = (connection: Connection): Source => ({
  title: `context "${connection.status().context}"`,
  namespace: connection.status().namespace,
  view: () => connection.view(),
  get: (gvk, namespace, name) => connection.get(gvk, namespace, name),
  list: (gvk, filter) => connection.list(gvk, filter),
  labelled: (label, value, namespaces) => labelledObjects(connection, label, value, namespaces),
});

/** Of an object that is saved twice, the later copy counts. */
export function savedObjects(workspace: Workspace, files: readonly string[]): Source {
  const title = series(files.map((path) => shownPath(path)));
  const named = files
    .flatMap((path) => readObjects(workspace, path).map(dataOf))
    .filter((object): object is KubeObject => typeof metadataOf(object).name === "string");
  const keyOf = (object: KubeObject) =>
    [groupKindName(gvkOfObject(object)), object.metadata.namespace, object.metadata.name].join();
  const objects = [...new Map(named.map((object) => [keyOf(object), object])).values()];
  if (objects.length === 0) throw new UserError(`There is no Kubernetes object in ${title}.`);
  const kindOf = (object: KubeObject) => groupKindName(gvkOfObject(object));
  const byKind = new Map(groupBy(objects, (object) => [kindOf(object)]).map((group) => [kindOf(group[0]), group]));
  const select = (gvk: Gvk, { namespace, labelSelector = "" }: ListFilter) => {
    const labels = labelSelector.split(",").flatMap((term) => (term ? [term.split("=")] : []));
    return (byKind.get(groupKindName(gvk)) ?? []).filter(
      ({ metadata }) =>
        (!namespace || (metadata.namespace ?? namespace) === namespace) &&
        labels.every(([key = "", value]) => fieldOf(metadata, "labels", key) === value),
    );
  };
  return {
    title,
    files,
    namespace: undefined,
    view: () => undefined,
    async get(gvk, namespace, name) {
      const [object, second] = select(gvk, { namespace }).filter(({ metadata }) => metadata.name === name);
      if (second) return unknown("other", "Several namespaces have one of that name. Choose one with -n.");
      return object ? { state: "found", object } : { state: "missing" };
    },
    list: async (gvk, filter = {}) => ({ state: "found", objects: select(gvk, filter) }),
    labelled: async (label, value) => ({
      objects: objects.filter(({ metadata }) => fieldOf(metadata, "labels", label) === value),
      unsearched: [],
    }),
  };
}
