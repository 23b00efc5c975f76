import { isMap, isSeq, parseDocument } from "yaml";
import { DEFAULT_CATALOG } from "../cluster/catalog-locations";
import type { Configuration } from "../project/configuration";
import type { Offer } from "../text/finding";

export type SettingOffer = Extract<Offer, { kind: "kro-version" | "feature-gate" | "catalog" }>;

const KEYS = { "kro-version": "kroVersion", "feature-gate": "featureGates", catalog: "catalogs" } as const;

/** The configuration's text with the offer taken up for `path`, in the override that decides it if one does. */
export function withSetting(configuration: Configuration | undefined, path: string, offer: SettingOffer): string {
  const document = parseDocument(configuration?.text ?? "");
  if (!isMap(document.contents)) document.contents = parseDocument("{}").contents;
  if (isMap(document.contents) && document.contents.items.length === 0) document.contents.flow = false;
  const key = KEYS[offer.kind];
  const index = (configuration?.values.overrides ?? []).findLastIndex(
    (override) => key !== "catalogs" && override[key] !== undefined && configuration?.matches(override.files, path),
  );
  const at = index < 0 ? [key] : ["overrides", index, key];
  const item = offer.kind === "feature-gate" ? offer.gate : DEFAULT_CATALOG;
  if (offer.kind === "kro-version") document.setIn(at, offer.version);
  else if (isSeq(document.getIn(at))) document.addIn(at, item);
  else document.setIn(at, [item]);
  return document.toString({ flowCollectionPadding: false, lineWidth: 0 });
}
