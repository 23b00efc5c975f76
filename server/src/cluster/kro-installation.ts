import type { KubernetesObject, V1Container, V1Deployment } from "@kubernetes/client-node";
import type { KroInstallation } from "../kube/discovery/served";
import type { Api } from "./api";
import { type KubeObject, type ListResult, listObjects } from "./objects";

const DEPLOYMENTS = { group: "apps", version: "v1", kind: "Deployment", plural: "deployments", namespaced: true };
const CRDS = {
  group: "apiextensions.k8s.io",
  version: "v1",
  kind: "CustomResourceDefinition",
  plural: "customresourcedefinitions",
  namespaced: false,
};
const METADATA_ONLY = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1";
const CRD_VERSION_LABEL = "kro.run/kro-version";

const labelOf = (object: KubeObject, name: string): string | undefined =>
  (object as KubernetesObject).metadata?.labels?.[name];

const containersOf = (deployment: KubeObject): V1Container[] =>
  (deployment as Pick<V1Deployment, "spec">).spec?.template?.spec?.containers ?? [];

/** A build from source says `devel` or `0.0.0-dev`, which is no release. */
function releaseIn(text: string | undefined): string | undefined {
  const version = /^v?(\d+\.\d+\.\d+)/.exec(text ?? "")?.[1];
  return version === "0.0.0" ? undefined : version;
}

/** The chart's label keeps the chart's own version when `image.tag` is overridden, so the image comes first. */
function releaseOfController(deployment: KubeObject): string | undefined {
  const containers = containersOf(deployment);
  const image = containers.find(({ name }) => name === "kro" || containers.length === 1)?.image ?? "";
  const tag = /:([^:/]+)$/.exec(image.replace(/@.*/, ""))?.[1];
  return releaseIn(tag) ?? releaseIn(labelOf(deployment, "app.kubernetes.io/version"));
}

function newest(objects: readonly KubeObject[], releaseOf: (object: KubeObject) => string | undefined) {
  return objects
    .flatMap((object) => {
      const version = releaseOf(object);
      return version ? [{ object, version }] : [];
    })
    .sort((a, b) => b.version.localeCompare(a.version, "en", { numeric: true }))[0];
}

/** The gates that are on; undefined when the arguments do not name them one by one. */
function gatesOf(deployment: KubeObject): string[] | undefined {
  const containers = containersOf(deployment);
  if (containers.length === 0) return undefined;
  const args = containers.flatMap(({ command, args }) => [...(command ?? []), ...(args ?? [])]);
  const lists = args.flatMap((arg, index) => {
    const flag = /^--?feature-gates(?:=(.*))?$/.exec(arg);
    return flag ? [flag[1] ?? args[index + 1] ?? ""] : [];
  });
  if (lists.some((list) => /\$\(|AllAlpha/.test(list))) return undefined;
  const settings = [...lists.join(",").matchAll(/(\w+)\s*=\s*(\w+)/g)];
  const gates = new Map(settings.map(([, name = "", value = ""]) => [name, /^(true|t|1)$/i.test(value)]));
  return [...gates.keys()].filter((name) => gates.get(name)).sort();
}

const objectsOf = (result: ListResult) => (result.state === "found" ? result.objects : []);
const failedForNow = (result: ListResult) => result.state === "unknown" && result.reason !== "forbidden";

/** Best effort. A passing failure keeps `previous`, so that findings do not change with the network. */
export async function readKroInstallation(
  api: Api,
  previous: KroInstallation | undefined,
  signal: AbortSignal,
): Promise<KroInstallation | undefined> {
  const [deployments, crds] = await Promise.all([
    listObjects(api, DEPLOYMENTS, { labelSelector: "app.kubernetes.io/part-of=kro" }, { signal }),
    listObjects(api, CRDS, { labelSelector: CRD_VERSION_LABEL }, { accept: METADATA_ONLY, signal }),
  ]);
  const controllers = objectsOf(deployments).filter(
    (deployment) => (labelOf(deployment, "app.kubernetes.io/component") ?? "controller") === "controller",
  );
  const controller = newest(controllers, releaseOfController);
  if (controller) return { version: controller.version, gates: gatesOf(controller.object) };
  if (previous && (failedForNow(deployments) || failedForNow(crds))) return previous;
  // A managed kro has no Deployment, but stamps its version on the CRDs that it generates.
  const crd = newest(objectsOf(crds), (object) => releaseIn(labelOf(object, CRD_VERSION_LABEL)));
  return crd && { version: crd.version };
}
