import type { Gvk } from "../gvk";
import type { Schema } from "../schema/schema";

/** One kind at one version. A kind served at several versions has an entry for each. */
export interface ServedKind extends Gvk {
  readonly plural: string;
  readonly namespaced: boolean;
  readonly verbs: readonly string[];
}

/** `unauthorized` means that the user is not signed in, and `forbidden` that the user lacks a permission. */
export const UNKNOWN_REASONS = ["unauthorized", "forbidden", "timeout", "unreachable", "other"] as const;
export type UnknownReason = (typeof UNKNOWN_REASONS)[number];

/** Why a cluster could not answer. `detail` is a sentence for the user, free of credentials. */
export interface Unknown {
  readonly state: "unknown";
  readonly reason: UnknownReason;
  readonly detail: string;
}

/** Only the server's own answer for every candidate version makes a kind unserved. */
export type Availability =
  { readonly state: "served"; readonly version: string } | { readonly state: "unserved" } | Unknown;

/** What a cluster tells of the kro that it runs. `gates` is absent when only the version could be read. */
export interface KroInstallation {
  readonly version: string;
  readonly gates?: readonly string[];
}

/** An admission policy that keeps everyone but kro from introducing kro's ownership labels. */
export interface LabelGuard {
  readonly name: string;
  /** Those whose every new object it covers, as `groupKindName` writes them. */
  readonly kinds: readonly string[];
  readonly stripsSelectors: boolean;
}

/** What is known of one API server now: a live cluster, a snapshot or the bundled Kubernetes. It never waits. */
export interface ClusterView {
  /** The kubeconfig context, or `Kubernetes 1.34` for the bundled schemas. */
  readonly name: string;
  readonly kinds: readonly ServedKind[];
  readonly kro?: KroInstallation;
  /** Absent when there are none, or when they may not be read. */
  readonly guards?: readonly LabelGuard[];
  /** `versions` are candidates in order of preference. */
  ask(group: string, kind: string, versions: readonly string[]): Availability;
  /** Absent until the kind's group version has been loaded. The same object for as long as it is unchanged. */
  schema(gvk: Gvk): Schema | undefined;
}
