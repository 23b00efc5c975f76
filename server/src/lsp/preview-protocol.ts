/** The requests behind Preview Instance. This file imports nothing. */

/** Takes the `uri` of an RGD, an instance or a case file, and gives `PreviewChoices`. */
export const PREVIEW_CHOICES = "kro/previewChoices";

/** Takes a `PreviewSubject`, and gives a `Preview`. */
export const PREVIEW = "kro/preview";

export interface PreviewSubject {
  /** The URI of the RGD's file. */
  readonly rgd: string;
  /** The URI of a file of instances, or of a case file. */
  readonly source: string;
  /** Which of that file's cases, or of its instances of the RGD. */
  readonly index: number;
}

export interface PreviewChoice {
  readonly name: string;
  /** Its file, from the workspace folder. */
  readonly file: string;
  readonly subject: PreviewSubject;
}

export interface PreviewChoices {
  readonly choices: readonly PreviewChoice[];
  /** The text of a new instance, for each RGD in the file. */
  readonly starters: readonly { readonly kind: string; readonly text: string }[];
  /** Why there is neither. */
  readonly problem?: string;
}

export interface Preview {
  /** YAML. When nothing could be rendered, only comments that say why. */
  readonly text: string;
  readonly rendered: boolean;
}
