import { isMap, isSeq, parseDocument } from "yaml";
import type { Configuration } from "../project/configuration";
import type { Offer } from "../text/finding";

export type SettingOffer = Extract<Offer, { kind: "kro-version" | "feature-gate" }>;

/** The configuration's text with the offer taken up for `path`, in the override that decides it if one does. */
export function withSetting(configuration: Configuration | undefined, path: string, offer: SettingOffer): string {
  const document = parseDocument(configuration?.text ?? "");
  if (!isMap(document.contents)) document.contents = parseDocument("{}").contents;
  if (isMap(document.contents) && document.contents.items.length === 0) document.contents.flow = false;
  const key = offer.kind === "kro-version" ? "kroVersion" : "featureGates";
  const index = (configuration?.values.overrides ?? []).findLastIndex(
    (override) => override[key] !== undefined && configuration?.matches(override.files, path),
  );
  const at = index < 0 ? [key] : ["overrides", index, key];
  if (offer.kind === "kro-version") document.setIn(at, offer.version);
  else if (isSeq(document.getIn(at))) document.addIn(at, offer.gate);
  else document.setIn(at, [offer.gate]);
  return document.toString({ flowCollectionPadding: false, lineWidth: 0 });
}
