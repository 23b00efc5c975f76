import data from "../data/schemas.json";
import { viewOf } from "../discovery/documents";
import type { ClusterView } from "../discovery/served";
import type { Gvk } from "../gvk";
import { type Definitions, OpenApi } from "./openapi";
import type { Schema } from "./schema";

const openApi = new OpenApi(data.definitions as Definitions);
let view: ClusterView | undefined;
let described: Promise<void> | undefined;

/** Kubernetes with its default APIs, as scripts/generate-schemas.mjs recorded it. */
export function bundledKubernetes(): ClusterView {
  view ??= viewOf(
    { kinds: data.kinds, unanswered: {} },
    { name: `Kubernetes ${data.version}`, schema: (gvk) => openApi.kind(gvk) },
  );
  return view;
}

export const objectMetaSchema = (): Schema => openApi.definition("io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta");

/** Gives the bundled schemas their descriptions, which are most of their size and which only hover needs. */
export async function loadDescriptions(): Promise<void> {
  described ??= import("../data/descriptions.json").then((module) => openApi.describe(module.default));
  await described;
}

export const isBundled = ({ group, kind, version }: Gvk): boolean =>
  bundledKubernetes().ask(group, kind, [version]).state === "served";

/** A CRD's group has a dot, so a group without one is Kubernetes' own, be it removed or misspelt. */
export const isBuiltInGroup = (group: string): boolean =>
  !group.includes(".") || bundledKubernetes().kinds.some((kind) => kind.group === group);
