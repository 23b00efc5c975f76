/** The requests behind "Import from Terraform". This file imports nothing. Places are `file:` URIs. */

/** Takes `{ state }`, and gives an `Answer<Survey>`. */
export const SURVEY_TERRAFORM = "kro/surveyTerraform";

/** Takes an `ImportRequest`, and gives an `Answer<ImportDone>`. */
export const IMPORT_TERRAFORM = "kro/importTerraform";

export type Answer<Result> = Result | { readonly refusal: string };

export interface Survey {
  /** The `resource` blocks that can be imported, each with its objects' kinds and names. */
  readonly blocks: readonly { readonly address: string; readonly objects: readonly string[] }[];
  /** A suggestion. */
  readonly kind: string;
  /** Whether the state's folder holds a configuration. */
  readonly besideConfiguration: boolean;
}

export interface ImportRequest {
  readonly state: string;
  readonly out: string;
  readonly config?: string;
  readonly kind: string;
  /** The blocks that stay with Terraform. */
  readonly except: readonly string[];
}

export interface ImportDone {
  readonly rgd: string;
  readonly report: string;
}
