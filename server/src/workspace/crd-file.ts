import { CORE_SCHEMA, load, type Type, types } from "js-yaml";
import type { KindDefinition } from "../kube/catalog";
import { crdDefinitions } from "../kube/crd";

declare module "js-yaml" {
  const types: { readonly merge: Type };
}

const SCHEMA = CORE_SCHEMA.extend({ implicit: [types.merge] });

/**
 * The CRDs of one kind in a file. Bundles are large and need no source ranges, so only the documents that name the
 * kind are parsed, and with a faster parser. One that does not parse, such as a Helm template, defines nothing.
 */
export function readCrds(text: string, path: string, kind: string): KindDefinition[] {
  const naming = new RegExp(String.raw`kind["']?\s*:\s*["']?${kind}\b`);
  return text
    .split(/^---(?=\s|$)/m)
    .filter((document) => naming.test(document))
    .flatMap((document) => {
      try {
        return crdDefinitions(load(document, { schema: SCHEMA, json: true }), path);
      } catch {
        return [];
      }
    })
    .filter(({ gvk }) => gvk.kind === kind);
}
