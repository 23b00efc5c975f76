import * as v from "valibot";
import { VERSION_PATTERN } from "../api";

const text = v.fallback(v.string(), "");
const texts = v.fallback(v.array(v.string()), () => []);

const Cluster = v.object({ enabled: v.fallback(v.boolean(), true), context: text, kubeconfig: text });

const Section = v.object({
  enable: v.fallback(v.boolean(), true),
  openFilesOnly: v.fallback(v.boolean(), false),
  kroVersion: v.fallback(v.pipe(v.string(), v.regex(VERSION_PATTERN)), ""),
  featureGates: texts,
  crds: texts,
  catalogs: texts,
  offline: v.fallback(v.boolean(), false),
  cluster: v.fallback(Cluster, () => v.parse(Cluster, {})),
});

export type Settings = v.InferOutput<typeof Section>;

export const SECTION = "kroAnalyzer";

/** Whatever an editor sends, a missing or malformed setting takes its default. */
export function readSettings(section: unknown): Settings {
  const parsed = v.safeParse(Section, section);
  return parsed.success ? parsed.output : v.parse(Section, {});
}
