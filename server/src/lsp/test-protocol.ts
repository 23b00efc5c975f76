/** The requests behind the Test Explorer. This file imports nothing. */

/** Takes the `uri` of a case file, and gives an `Answer<{ cases: ListedCase[] }>`. */
export const LIST_CASES = "kro/listCases";

/** Takes a `CaseSelection`, and gives an `Answer<{ results: CaseReport[] }>`. */
export const RUN_CASES = "kro/runCases";

export interface ListedCase {
  readonly name: string;
  /** From 0. */
  readonly line: number;
}

export interface CaseSelection {
  readonly uri: string;
  readonly names: readonly string[];
}

export interface CaseReport {
  readonly name: string;
  /** None if the case passed. Each has its line in the case file, from 0. */
  readonly failures: readonly { readonly message: string; readonly line: number }[];
}
