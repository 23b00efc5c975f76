import type { Type } from "../../../cel/types";
import type { Emitted } from "../../../kro/read/emitted";
import type { Topology } from "../../../kro/topology/model";
import type { Gvk } from "../../../kube/gvk";
import type { Fix, Place, Related } from "../../../text/finding";
import type { Fault } from "../../values/types";

/** A spec value that stands alone in a field of a manifest. */
export interface SpecUse {
  readonly place: Place;
  readonly name: string;
  readonly type: Type;
  /** Why that is not the type that was declared. */
  readonly why: string | undefined;
  readonly gvk: Gvk;
  readonly path: readonly (string | number)[];
  readonly related: readonly Related[];
  readonly asInteger: readonly Fix[];
  readonly asString: readonly Fix[];
}

export interface Composition {
  readonly graph: Topology;
  readonly faults: readonly Fault[];
  readonly specUses: readonly SpecUse[];
  /** The compositions that it calls, by their `graph.place`, with the fields for which it passes a constant. */
  readonly nested: readonly { readonly place: Place; readonly constants: readonly string[] }[];
  /** It supports only the direct mode, which runs the code on real values and makes no RGD. */
  readonly directOnly: boolean;
  readonly allowStructuralSpecDependence: boolean;
  readonly allowLiteralStatus: boolean | undefined;
}

export interface Interpretation {
  readonly compositions: readonly Composition[];
  /** The RGD of each composition that has one, in their order. */
  readonly emitted?: Emitted;
  /** The work limit was reached, so some code was not followed. */
  readonly cutShort: boolean;
  /** Names a file that was not read at all, and the limit that it is past. */
  readonly refusal?: string;
}
