import type { PolicyRule } from "../kro/model/permissions";
import type { TypedGraph } from "../kro/model/typed-graph";
import type { TypedRgd } from "../kro/model/typed-rgd";
import type { ManifestFile } from "../kro/read/file";
import type { NearMiss } from "../kro/read/near-miss";
import type { Rgd } from "../kro/read/rgd";
import type { Kro, Release } from "../kro/releases";
import type { Topology } from "../kro/topology/model";
import type { LabelCopier } from "../kube/ownership/labels";
import type { Catalog, KindDefinition } from "../kube/schema/catalog";
import type { Finding, Severity } from "../text/finding";
import type { Range } from "../text/range";
import type { Composition } from "../typekro/lowering/output/model";
import type { Mapping } from "../yaml/tree";
import type { Inspection } from "./live/shared/inspection";

/** All that analysis knows beside the text. */
export interface Inputs {
  readonly catalog: Catalog;
  readonly kro: Kro;
  /** By rule id or family. */
  readonly severities: Readonly<Record<string, Severity | "off" | undefined>>;
  readonly labelCopiers: readonly LabelCopier[];
  /** Leaves out the rules that give no errors, for a check between two keystrokes. */
  readonly errorsOnly?: boolean;
  /** The other manifests in the folder. */
  neighbours(): readonly { readonly path: string; readonly file: ManifestFile }[];
  /** The rules of each ClusterRole in the workspace that kro aggregates. */
  aggregatedRoles(): readonly (readonly PolicyRule[])[];
  /** The git ref to compare with, and what each RGD of the file was there. */
  readonly history?: { readonly ref: string; earlier(rgd: Rgd): Rgd | undefined };
}

/** What a rule can look at. */
export interface Subjects {
  readonly file: ManifestFile;
  /**
   * One resource, or the status: the graph with its resources, fields and expressions narrowed to that part. Names still
   * lead to other resources. A clean part is not checked again until it changes.
   */
  readonly resource: TypedGraph;
  /** The same, for a rule that needs an instance's schema. Its spec is narrowed to what the part reads. */
  readonly rgdResource: TypedRgd;
  /** All nodes and expressions, for a rule that compares them. It runs at every keystroke. */
  readonly graph: TypedGraph;
  /** A graph with the schema and the status of its instances. */
  readonly rgd: TypedRgd;
  /** The resources of an RGD or of a composition. */
  readonly topology: Topology;
  /** With the version of TypeKro that is installed for it. */
  readonly composition: Composition & { readonly installed: string | undefined };
  /** An object whose kind an RGD of the workspace defines. */
  readonly instance: { readonly node: Mapping; readonly definition: KindDefinition };
  readonly nearMiss: NearMiss;
  /** An instance's objects in a cluster, which only `inspect` reads. */
  readonly live: Inspection;
}

export type Report = Pick<Finding, "range" | "message"> &
  Partial<Pick<Finding, "path" | "severity" | "related" | "fixes" | "offers" | "group">> & {
    /** What to change in the composition, if TypeKro rendered the file. It follows a colon. */
    readonly cure?: string;
    /** It is a mere symptom, and is dropped, if another rule reports a fault within one of these ranges. */
    readonly unlessExplainedIn?: readonly Range[];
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
  /** The cure may lie in the cluster or the settings, so a rendered file's findings do not point to its composition. */
  readonly curedElsewhere?: boolean;
  /** One finding tells of several resources, so its check of a part runs again on all those at fault together. */
  readonly gathers?: boolean;
  readonly check: Checks;
}
