import { CORE_SCHEMA, load, mergeTag } from "js-yaml";
import type { KindDefinition } from "../kube/catalog";
import { crdDefinitions } from "../kube/crd";

const SCHEMA = CORE_SCHEMA.withTags(mergeTag);

export interface Crds {
  readonly definitions: readonly KindDefinition[];
  /** A document that names the kind does not parse, as a Helm template does not. */
  readonly unparsed: boolean;
}

/**
 * The CRDs of one kind in a file. Bundles are large and need no source ranges, so only the documents that name the
 * kind are parsed, and with a faster parser.
 */
export function readCrds(text: string, path: string, kind: string): Crds {
  const naming = new RegExp(String.raw`kind["']?\s*:\s*["']?${kind}\b`);
  const definitions: KindDefinition[] = [];
  let unparsed = false;
  for (const document of text.split(/^---(?=\s|$)/m).filter((each) => naming.test(each))) {
    try {
      definitions.push(...crdDefinitions(load(document, { schema: SCHEMA, json: true }), path));
    } catch {
      unparsed ||= document.includes("CustomResourceDefinition");
    }
  }
  return { definitions: definitions.filter(({ gvk }) => gvk.kind === kind), unparsed };
}
