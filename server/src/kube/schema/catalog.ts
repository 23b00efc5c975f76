import { emptyAt, type Range } from "../../text/range";
import type { Scalar } from "../../yaml/tree";
import type { ClusterView } from "../discovery/served";
import type { Gvk } from "../gvk";
import type { Schema } from "./schema";

export type KindOrigin =
  /** `range` is the kind's name in its file, when the file was read with ranges. */
  | {
      readonly source: "rgd" | "crd";
      readonly path: string;
      readonly range?: Range;
      /** The key by which an RGD declares a part of `spec`. */
      readonly keyOf?: (part: Schema) => Scalar | undefined;
    }
  | { readonly source: "cluster" | "bundled" | "catalog"; readonly name: string };

export interface KindDefinition {
  readonly gvk: Gvk;
  /** Of a kind that a CRD or an RGD defines. Discovery has the others. */
  readonly plural?: string;
  /** A catalogue does not know it. */
  readonly namespaced?: boolean;
  /** As the API server publishes it, with `apiVersion`, `kind` and `metadata`. */
  readonly schema: Schema;
  readonly origin: KindOrigin;
}

export interface KindLookup {
  readonly definition?: KindDefinition;
  /** The files whose differing definitions are equally near, which leaves the kind untyped. */
  readonly rivals?: readonly string[];
  /** The files that seem to hold its CRD, but do not parse. */
  readonly unparsed?: readonly string[];
  /** A sentence on why a catalogue has not said whether it has the kind. */
  readonly unfetched?: string;
  /** The default catalogue is not in use, and would be asked for this kind if it were. */
  readonly mayBeCatalogued?: boolean;
  /** The versions at which local files define this group and kind: all of them, unless one is the version asked for. */
  readonly localVersions: readonly string[];
}

/** The kinds that one file can see. Answers come from memory; what is not loaded yet is simply unknown. */
export interface Catalog {
  readonly bundled: ClusterView;
  /** The live cluster or the snapshot, when there is one. */
  readonly cluster: ClusterView | undefined;
  lookup(gvk: Gvk): KindLookup;
  /** The kind, only if an RGD of the workspace defines it. It asks nothing of CRDs or clusters. */
  instanceKind(gvk: Gvk): KindDefinition | undefined;
  /** The kinds of this name that RGDs of the workspace define, in any letter case, group and version. */
  instanceKindsNamed(kind: string): Gvk[];
  /** Absent if no catalogue is in use. It gives those that the answers so far may rest on, and the kinds without them. */
  catalogued?(): { readonly names: readonly string[]; readonly without: Catalog } | undefined;
}

export function definitionIn(view: ClusterView, source: "cluster" | "bundled", gvk: Gvk): KindDefinition | undefined {
  const schema = view.schema(gvk);
  const served = schema && view.kinds.find(({ group, kind }) => group === gvk.group && kind === gvk.kind);
  return served && { gvk, namespaced: served.namespaced, schema, origin: { source, name: view.name } };
}

export const definitionPlace = ({ path, range = emptyAt(0) }: Extract<KindOrigin, { path: string }>) => ({
  path,
  range,
});
