import type { Gvk } from "../../kube/gvk";
import type { YamlFile } from "../../yaml/parse";
import { type Mapping, nodeAt, textAt } from "../../yaml/tree";
import { GRAPH_GRAMMAR } from "./grammar";
import { SourceGraph } from "./graph";
import { type GraphNode, nodeAtOrMisspelt } from "./node";

export const GRAPH_GVK: Gvk = { group: "kro.run", version: "v1alpha1", kind: "Graph" };

export const isGraphKind = ({ group, kind }: Gvk): boolean => group === GRAPH_GVK.group && kind === GRAPH_GVK.kind;

/** A document of the kind `Graph`, as written: nodes, with no schema and no instance. */
export class StandaloneGraph extends SourceGraph {
  readonly title: SourceGraph["title"];
  readonly namespace: string | undefined;
  readonly namespaced = true;
  readonly rendered = false;
  readonly output = undefined;

  constructor(
    node: Mapping,
    file: YamlFile,
    /** It is worked out from a template, so some of its values only stand in for those that it will have. */
    readonly stamped = false,
  ) {
    super(node, file, nodeAtOrMisspelt(nodeAtOrMisspelt(node, "spec"), "nodes"), [], GRAPH_GRAMMAR);
    const name = textAt(node, "metadata", "name");
    this.title = { name: name?.value ?? "", node: name ?? node };
    this.namespace = textAt(node, "metadata", "namespace")?.value || undefined;
  }

  /** A namespace that either side leaves out matches any. */
  isNamed(name: string, namespace: string | undefined): boolean {
    return this.title.name === name && (!namespace || !this.namespace || namespace === this.namespace);
  }

  /** Its name, after its namespace if it has one. */
  get fullName(): string {
    return this.namespace ? `${this.namespace}/${this.title.name}` : this.title.name;
  }
}

/** Whether the node's template is a Graph of its own. */
export const stampsGraph = ({ role, gvk, body }: GraphNode): boolean =>
  role === "template" && !!gvk && isGraphKind(gvk) && !!nodeAt(body, "spec");
