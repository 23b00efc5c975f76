import type { Gvk } from "../../kube/gvk";
import type { YamlFile } from "../../yaml/parse";
import { asMapping, type Mapping, type Node, nodeAt, textAt } from "../../yaml/tree";
import type { Release } from "../releases";
import { RGD_GRAMMAR } from "./grammar";
import { SourceGraph } from "./graph";
import { findInterpolations } from "./interpolation";
import { type Field, fieldsIn, nodeAtOrMisspelt } from "./node";

export const RGD_KIND = "ResourceGraphDefinition";

export const RGD_GVK: Gvk = { group: "kro.run", version: "v1alpha1", kind: RGD_KIND };

/** A ResourceGraphDefinition as written: a graph, with the schema and the status of its instances. */
export class Rgd extends SourceGraph {
  /** `spec.schema`. */
  readonly schema: Mapping | undefined;
  /** The kind of its instances. */
  readonly gvk: Gvk | undefined;
  readonly title: SourceGraph["title"];
  readonly namespaced: boolean;
  readonly rendered: boolean;
  readonly output: Node | undefined;

  constructor(node: Mapping, file: YamlFile, grammar = RGD_GRAMMAR) {
    const spec = nodeAtOrMisspelt(node, "spec");
    const schema = asMapping(nodeAtOrMisspelt(spec, "schema"));
    const status = nodeAt(schema, "status");
    const statusFields = fieldsIn(asMapping(status), "status", undefined, grammar);
    super(node, file, nodeAtOrMisspelt(spec, "resources"), statusFields, grammar);
    const [group = "kro.run", version, kind] = ["group", "apiVersion", "kind"].map((key) => textAt(schema, key)?.value);
    this.schema = schema;
    this.gvk = version && kind ? { group, version, kind } : undefined;
    this.title = { name: this.gvk?.kind ?? "", node: nodeAt(schema, "kind") ?? node };
    this.namespaced = textAt(schema, "scope")?.value !== "Cluster";
    // TypeKro adds this field to every RGD that it renders.
    this.rendered = nodeAt(schema, "spec", "typekroArtifactBindings") !== undefined;
    this.output = status;
  }

  /** As this version reads it. It is itself, unless single quotes move the end of an expression. */
  readBy({ quotes }: Release): Rgd {
    const isMisread = ({ scalar: { value }, expressions }: Field) =>
      value.includes("'") &&
      JSON.stringify(findInterpolations(value, quotes).found) !== JSON.stringify(expressions.map(({ outer }) => outer));
    const isSame = quotes === this.grammar.quotes || !this.fields.some(isMisread);
    return isSame ? this : new Rgd(this.node, this.file, { ...this.grammar, quotes });
  }

  get statusFields(): readonly Field[] {
    return this.output ? this.fieldsOf("status") : [];
  }
}
