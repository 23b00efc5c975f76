import { ASSUMED_VERSION, type Kro, kroOf, VERSION_PATTERN } from "../kro/releases";
import type { ClusterView } from "../kube/discovery/served";
import type { Baseline } from "./baseline";
import type { ConfigurationValues } from "./configuration-schema";
import type { History } from "./history";

/** A live cluster or a snapshot. */
export interface ClusterSource {
  view(): ClusterView | undefined;
  load(apiVersions: readonly string[]): Promise<void>;
}

/** What a face decides for a file, from flags or from the editor's settings. It outranks the configuration. */
export interface Options {
  /** The folder whose RGDs and CRDs the file can see. */
  readonly root: string;
  readonly kroVersion?: string;
  readonly featureGates?: readonly string[];
  /** Absolute paths. */
  readonly crds?: readonly string[];
  /** With paths made absolute. They are asked before the configuration's. */
  readonly catalogs?: readonly string[];
  /** No catalogue is downloaded from. */
  readonly offline?: boolean;
  /** Outranks the configuration's. An empty one hides nothing. */
  readonly baseline?: Baseline;
  readonly cluster?: ClusterSource;
  readonly history?: History;
}

export function chooseKro(options: Options, configured: ConfigurationValues): Kro {
  const installed = options.cluster?.view()?.kro;
  const gates = options.featureGates ?? configured.featureGates ?? installed?.gates;
  if (options.kroVersion) return kroOf(options.kroVersion, "flag", gates);
  if (configured.kroVersion) return kroOf(configured.kroVersion, "configuration", gates);
  if (installed && VERSION_PATTERN.test(installed.version)) return kroOf(installed.version, "cluster", gates);
  return kroOf(ASSUMED_VERSION, "assumed", gates);
}
