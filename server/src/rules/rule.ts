import type { Graph } from "../graph/model";
import type { Catalog, KindDefinition } from "../kube/catalog";
import type { LabelCopier } from "../kube/labels";
import type { ManifestFile } from "../rgd/file";
import type { Rgd } from "../rgd/model";
import type { NearMiss } from "../rgd/near-miss";
import type { Kro, Release } from "../rgd/releases";
import type { TypedRgd } from "../rgd/typed";
import type { Finding, Severity } from "../text/finding";
import type { Composition } from "../typekro/model";
import type { Mapping } from "../yaml/tree";
import type { Inspection } from "./live/inspection";

/** All that analysis knows beside the text. */
export interface Inputs {
  readonly catalog: Catalog;
  readonly kro: Kro;
  /** By rule id or family. */
  readonly severities: Readonly<Record<string, Severity | "off" | undefined>>;
  readonly labelCopiers: readonly LabelCopier[];
  /** The git ref to compare with, and what each RGD of the file was there. */
  readonly history?: { readonly ref: string; earlier(rgd: Rgd): Rgd | undefined };
}

/** What a rule can look at. */
export interface Subjects {
  readonly file: ManifestFile;
  readonly rgd: TypedRgd;
  /** The resources of an RGD or of a composition. */
  readonly graph: Graph;
  /** With the version of TypeKro that is installed for it. */
  readonly composition: Composition & { readonly installed: string | undefined };
  /** An object whose kind an RGD of the workspace defines. */
  readonly instance: { readonly node: Mapping; readonly definition: KindDefinition };
  readonly nearMiss: NearMiss;
  /** An instance's objects in a cluster, which only `inspect` reads. */
  readonly live: Inspection;
}

export type Report = Pick<Finding, "range" | "message"> &
  Partial<Pick<Finding, "path" | "severity" | "related" | "fixes" | "offers">> & {
    /** For a fault that depends on the version: whether another version of kro has no objection to this token. */
    readonly acceptedBy?: (release: Release) => boolean;
  };

export type Checks = {
  readonly [Kind in keyof Subjects]?: (subject: Subjects[Kind], inputs: Inputs) => Iterable<Report>;
};

export interface Rule {
  /** `family/name`. Its page is `docs/rules/family/name.md`. */
  readonly id: string;
  /** A report may set another. */
  readonly severity: Severity;
  readonly summary: string;
  /** It runs only when the configuration names it. */
  readonly optIn?: boolean;
  /**
   * For a rule that never looks into an RGD's focus. It reads only the outlines (`outline.ts`), or those with the
   * objects' names, or those and the text outside the resources. While it finds nothing, other edits skip it.
   */
  readonly reads?: "outlines" | "identities" | "head";
  readonly check: Checks;
}
