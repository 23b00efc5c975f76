import * as v from "valibot";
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

const words = v.optional(v.array(v.string()), []);
const Controller = v.object({
  spec: v.object({
    template: v.object({ spec: v.object({ containers: v.array(v.object({ command: words, args: words })) }) }),
  }),
});

function labelOf({ metadata: { labels } }: KubeObject, name: string): string | undefined {
  return v.is(v.record(v.string(), v.string()), labels) ? labels[name] : undefined;
}

/** The object with the highest release in `label`. A build from source says `devel` or `0.0.0-dev`, which is none. */
function newest(objects: readonly KubeObject[], label: string): { object: KubeObject; version: string } | undefined {
  return objects
    .flatMap((object) => {
      const version = /^v?(\d+\.\d+\.\d+)/.exec(labelOf(object, label) ?? "")?.[1];
      return version && version !== "0.0.0" ? [{ object, version }] : [];
    })
    .sort((a, b) => b.version.localeCompare(a.version, "en", { numeric: true }))[0];
}

/** The gates that are on; undefined when the arguments do not name them one by one. */
function gatesOf(deployment: KubeObject): string[] | undefined {
  const parsed = v.safeParse(Controller, deployment);
  if (!parsed.success) return undefined;
  const args = parsed.output.spec.template.spec.containers.flatMap(({ command, args }) => [...command, ...args]);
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
  const controller = newest(controllers, "app.kubernetes.io/version");
  if (controller) return { version: controller.version, gates: gatesOf(controller.object) };
  if (previous && (failedForNow(deployments) || failedForNow(crds))) return previous;
  // A managed kro has no Deployment, but stamps its version on the CRDs that it generates.
  const crd = newest(objectsOf(crds), CRD_VERSION_LABEL);
  return crd && { version: crd.version };
}
