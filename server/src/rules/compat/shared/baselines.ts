import { instanceKind } from "../../../kro/model/instance-kind";
import { TypedRgd } from "../../../kro/model/typed-rgd";
import type { Rgd } from "../../../kro/read/rgd";
import type { Gvk } from "../../../kube/gvk";
import type { Schema } from "../../../kube/schema/schema";
import { code } from "../../../text/words";
import { textAt } from "../../../yaml/tree";
import type { Inputs } from "../../rule";

/** The kind that an RGD would replace. */
export interface Baseline {
  /** As it follows "compared with". */
  readonly name: string;
  readonly gvk: Gvk;
  readonly namespaced: boolean;
  readonly schema: Schema | undefined;
  /** False when it came from an RGD of another name, which this one does not update. */
  readonly sameRgd: boolean;
}

export function baselinesOf(rgd: TypedRgd, inputs: Inputs): Baseline[] {
  return [inHistory(rgd, inputs), inCluster(rgd)].filter((baseline) => baseline !== undefined);
}

const nameOf = ({ node }: Rgd) => textAt(node, "metadata", "name")?.value;

function inHistory({ source, kro, catalog }: TypedRgd, { history }: Inputs): Baseline | undefined {
  const earlier = history?.earlier(source);
  const kind = earlier && instanceKind(new TypedRgd(earlier, kro, catalog), "");
  return (
    history &&
    kind && {
      ...kind,
      namespaced: earlier.namespaced,
      name: code(history.ref),
      sameRgd: nameOf(earlier) === nameOf(source),
    }
  );
}

function inCluster({ source: { gvk }, catalog: { cluster } }: TypedRgd): Baseline | undefined {
  const served = cluster?.kinds.filter(({ group, kind }) => group === gvk?.group && kind === gvk.kind) ?? [];
  const [kind] = served;
  // kro's CRDs have one version, so one with several is someone else's.
  if (!cluster || !kind || served.length > 1) return undefined;
  const { namespaced } = kind;
  return {
    name: `the CRD in ${code(cluster.name)}`,
    gvk: kind,
    namespaced,
    schema: cluster.schema(kind),
    sameRgd: true,
  };
}
