import { RGD_KIND } from "../kro/read/rgd";
import type { KindDefinition } from "../kube/schema/catalog";
import { crdDefinitions } from "../kube/schema/crd";
import { readValues } from "../yaml/values";

const IS_RGD = new RegExp(String.raw`^kind:[ \t]*["']?${RGD_KIND}\b`, "m");

export interface Crds {
  readonly definitions: readonly KindDefinition[];
  /** A document that names the kind does not parse, as a Helm template does not. */
  readonly unparsed: boolean;
}

/** The CRDs of one kind in a file. Bundles are large, so only the documents that name the kind are parsed. */
export function readCrds(text: string, path: string, kind: string): Crds {
  const naming = new RegExp(String.raw`kind["']?\s*:\s*["']?${kind}\b`);
  const definitions: KindDefinition[] = [];
  let unparsed = false;
  for (const document of text.split(/^---(?=\s|$)/m).filter((each) => naming.test(each))) {
    // An RGD may hold CRDs among its templates, but no cluster has those until there is an instance.
    if (IS_RGD.test(document)) continue;
    const { documents } = readValues(document);
    if (documents) definitions.push(...documents.flatMap((each) => crdDefinitions(each, path)));
    else unparsed ||= document.includes("CustomResourceDefinition");
  }
  return { definitions: definitions.filter(({ gvk }) => gvk.kind === kind), unparsed };
}
