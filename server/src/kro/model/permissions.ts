import type { Gvk } from "../../kube/gvk";
import type { GraphNode } from "../read/node";
import { contributionOf } from "../read/patch";
import { RGD_KIND, Rgd } from "../read/rgd";
import { GRAPH_GVK } from "../read/standalone";
import { pluralOf } from "./plural";
import type { TypedGraph } from "./typed-graph";

/** With `rbac.mode: aggregation`, kro has what the ClusterRoles with this label grant. */
export const AGGREGATION_LABEL = "rbac.kro.run/aggregate-to-controller";

export interface PolicyRule {
  readonly apiGroups: readonly string[];
  readonly resources: readonly string[];
  readonly verbs: readonly string[];
}

/** What kro must be allowed to do with one kind. */
export interface Permission {
  readonly gvk: Gvk;
  /** The plural, with any subresource. Absent when no CRD, RGD or cluster gives it. */
  readonly resource: string | undefined;
  /** Without one of these, kro fails. */
  readonly verbs: readonly string[];
  /** Granted as well, so that a role outlasts a change of kro's version. */
  readonly spareVerbs: readonly string[];
  /** Absent for the kind that the graph defines. */
  readonly node?: GraphNode;
}

const KROS_KINDS = [GRAPH_GVK.kind, RGD_KIND].map((kind) => ({ ...GRAPH_GVK, kind, plural: pluralOf(kind) }));

const READ = ["get", "list", "watch"];
// Server-side apply is a patch, and needs `create` too where the object is new.
const APPLY = [...READ, "create", "patch", "delete"];

export function permissionsOf(graph: TypedGraph): Permission[] {
  const { source, catalog, release } = graph;
  const served = [...(catalog.cluster?.kinds ?? []), ...catalog.bundled.kinds, ...KROS_KINDS];
  const children = source.resources.flatMap((node): Permission | Permission[] => {
    const { gvk, role, external } = node;
    if (!gvk) return [];
    const resource =
      graph.definitionOf(node)?.plural ??
      served.find(({ group, kind }) => group === gvk.group && kind === gvk.kind)?.plural;
    if (role !== "patch")
      return { gvk, resource, node, verbs: external ? READ : APPLY, spareVerbs: external ? [] : ["update"] };
    if (!contributionOf(node).status) return { gvk, resource, node, verbs: [...READ, "patch"], spareVerbs: [] };
    return [
      { gvk, resource, node, verbs: READ, spareVerbs: [] },
      {
        gvk,
        resource: `${resource ?? pluralOf(gvk.kind)}/status`,
        node,
        verbs: ["patch"],
        spareVerbs: ["get", "update"],
      },
    ];
  });
  const gvk = source instanceof Rgd ? source.gvk : undefined;
  if (!gvk) return children;
  const plural = pluralOf(gvk.kind);
  return [
    { gvk, resource: plural, verbs: [...READ, "patch"], spareVerbs: ["update"] },
    { gvk, resource: `${plural}/status`, verbs: release.statusVerbs, spareVerbs: ["get", "update", "patch"] },
    ...children,
  ];
}

/** What kro itself needs. It applies a Graph as that Graph's service account, and only watches as itself. */
export const controllerPermissionsOf = (graph: TypedGraph): Permission[] =>
  graph.source instanceof Rgd
    ? permissionsOf(graph)
    : permissionsOf(graph)
        .filter(({ verbs }) => verbs.includes("watch"))
        .map((permission) => ({ ...permission, verbs: ["list", "watch"], spareVerbs: [] }));

/** What the role in kro's Helm chart grants, of the kinds that a graph may hold. */
const CHART_RULES: readonly PolicyRule[] = [
  { apiGroups: ["kro.run"], resources: ["resourcegraphdefinitions"], verbs: APPLY },
  { apiGroups: ["apiextensions.k8s.io"], resources: ["customresourcedefinitions"], verbs: APPLY },
  { apiGroups: ["coordination.k8s.io"], resources: ["leases"], verbs: APPLY },
  { apiGroups: [""], resources: ["configmaps"], verbs: APPLY },
  { apiGroups: [""], resources: ["events"], verbs: ["create", "patch"] },
];

/** The verbs that neither these rules nor the chart's grant. None where the plural is unknown. */
export function missingVerbs({ gvk, resource, verbs }: Permission, rules: readonly PolicyRule[]): string[] {
  if (!resource) return [];
  const lists = (list: readonly string[], name: string) => list.includes(name) || list.includes("*");
  const ofAnyKind = resource.replace(/^[^/]+/, "*");
  const matching = [...CHART_RULES, ...rules].filter(
    ({ apiGroups, resources }) =>
      lists(apiGroups, gvk.group) && (lists(resources, resource) || resources.includes(ofAnyKind)),
  );
  return verbs.filter((verb) => !matching.some((rule) => lists(rule.verbs, verb)));
}
