import type { Gvk } from "../../kube/gvk";
import type { LabelUse } from "../../kube/ownership/labels";
import type { TextEdit } from "../../text/edit";
import type { Fix, Place } from "../../text/finding";

/** What an RGD and a composition have in common, so that a rule about resources is written once for both. */
export interface Topology {
  /** The kind of its instances. */
  readonly name: string;
  readonly place: Place;
  readonly resources: readonly Resource[];
  /** It is a `Graph`, whose objects kro lists in its status instead of finding them by their labels. */
  readonly standalone?: boolean;
}

export interface Resource {
  /** In a nested graph, it starts with `parent` and a dot. */
  readonly id: string;
  /** The id of the nested graph that it is part of. */
  readonly parent?: string | undefined;
  readonly place: Place;
  /** Owned by the instance, read through `externalRef`, or moved out of the graph by TypeKro. The rest are a Graph's. */
  readonly role: "owned" | "external" | "hoisted" | "def" | "patch" | "graph";
  readonly collection: boolean;
  readonly kind: ResourceKind | undefined;
  readonly labels: readonly LabelMap[];
  /** Each place at which it names another resource, and so must wait for it. */
  readonly references: readonly Reference[];
  readonly conditions: readonly Condition[];
}

export interface ResourceKind {
  readonly gvk: Gvk;
  readonly apiVersion: Written;
  readonly kind: Written;
}

/** Something that the author wrote. It has no `rewrite` where the value is implied, as by a TypeKro factory. */
export interface Written {
  readonly place: Place;
  readonly rewrite?: (text: string) => TextEdit[];
}

export interface LabelMap {
  readonly use: LabelUse;
  readonly keys: readonly LabelKey[];
  readonly copies: readonly LabelCopy[];
}

export interface LabelKey extends Written {
  readonly name: string;
  /** Made by an expression, where kro's check of label keys does not see it. */
  readonly computed: boolean;
  readonly remove?: () => TextEdit[] | undefined;
  /** For a selector: puts the labels of a workload's Pods in its place. */
  readonly selectOthers?: () => Fix[];
}

/** A live object's whole label map, with all that kro stamped on it. */
export interface LabelCopy {
  /** A resource's id, or `schema` for the instance. */
  readonly from: string;
  readonly place: Place;
  /** They put labels that the author wrote in place of the copy. */
  readonly fixes: () => Fix[];
}

export interface Reference {
  readonly target: string;
  readonly place: Place;
}

export interface Condition {
  /** The CEL text. */
  readonly text: string;
  readonly place: Place;
}

export const kindsOf = ({ resources }: Topology): Gvk[] => resources.flatMap(({ kind }) => kind?.gvk ?? []);
