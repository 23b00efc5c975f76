import type { Type } from "../cel/types";
import type { Topology } from "../kro/topology/model";
import type { Gvk } from "../kube/gvk";
import type { Fix, Place, Related } from "../text/finding";

/** Where an import leads: to a file of the workspace, or to one of TypeKro's entry points, such as `typekro/simple`. */
export type Resolved = { readonly path: string } | { readonly library: string };

/** All that the interpreter knows of the world. */
export interface Host {
  resolve(specifier: string, from: string): Resolved | undefined;
  text(path: string): string | undefined;
}

export type FaultKind =
  | "unlowered-condition"
  | "unlowered-loop"
  | "invalid-iterator"
  | "empty-branch"
  | "javascript-in-cel"
  | "optional-flag"
  | "frozen-choice"
  | "frozen-value"
  | "computed-key"
  | "spread-map"
  | "lost-check"
  | "namespace-use"
  | "namespace-in-status"
  | "dropped-field"
  | "unknown-name"
  | "unknown-spec-field"
  | "unescaped-variable";

export interface Fault {
  readonly kind: FaultKind;
  readonly place: Place;
  /** What the RGD will really contain, and why. */
  readonly effect: string;
  /** The way from the spec to the operation. */
  readonly related: readonly Related[];
  readonly fixes: readonly Fix[];
  /** Rendering throws, or TypeKro's own check rejects it, so it is more than a gap in one version's lowering. */
  readonly rejected: boolean;
  /** The top-level spec fields that it comes from. */
  readonly fields: readonly string[];
}

/** A spec value that stands alone in a field of a manifest. */
export interface Placement {
  readonly place: Place;
  readonly name: string;
  readonly type: Type;
  readonly gvk: Gvk;
  readonly path: readonly (string | number)[];
  readonly related: readonly Related[];
  readonly asInteger: readonly Fix[];
  readonly asString: readonly Fix[];
}

export interface Composition {
  readonly graph: Topology;
  readonly faults: readonly Fault[];
  readonly placements: readonly Placement[];
  /** The compositions that it calls, by their `graph.place`, with the fields for which it passes a constant. */
  readonly nested: readonly { readonly place: Place; readonly constants: readonly string[] }[];
  /** It supports only the direct mode, which runs the code on real values and makes no RGD. */
  readonly directOnly: boolean;
  readonly allowStructuralSpecDependence: boolean;
  readonly allowLiteralStatus: boolean | undefined;
}

export interface Interpretation {
  readonly compositions: readonly Composition[];
  /** The work limit was reached, so some code was not followed. */
  readonly cutShort: boolean;
  /** Names a file that was not read at all, and the limit that it is past. */
  readonly refusal?: string;
}
