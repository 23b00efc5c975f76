import * as v from "valibot";
import { RGD_KIND } from "../kro/read/rgd";
import type { Gvk } from "../kube/gvk";
import { crdDefinitions } from "../kube/schema/crd";
import { readValues } from "../yaml/values";

const Rgd = v.object({
  kind: v.literal(RGD_KIND),
  spec: v.object({
    schema: v.object({ group: v.optional(v.string(), "kro.run"), apiVersion: v.string(), kind: v.string() }),
  }),
});

/** The kinds that a file's RGDs and CRDs define. A file that does not parse, such as a Helm template, has none. */
export function definedKinds(text: string): Gvk[] {
  return (readValues(text).documents ?? []).flatMap((document) => {
    const rgd = v.safeParse(Rgd, document);
    if (!rgd.success) return crdDefinitions(document, "").map(({ gvk }) => gvk);
    const { group, apiVersion: version, kind } = rgd.output.spec.schema;
    return { group, version, kind };
  });
}
