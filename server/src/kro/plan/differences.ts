import { isDeepStrictEqual } from "node:util";
import { Pending } from "../../cel/evaluation/pending";
import { own, surelyDiffer } from "../../kube/validation/unknown";
import type { Path } from "../../yaml/tree";
import { isData } from "../render/data";
import { withUnknowns } from "../render/refusals";
import { Traced } from "./objects";

export interface FieldChange {
  readonly path: Path;
  readonly before: unknown;
  readonly after: unknown;
  /** The two may turn out to be equal. */
  readonly uncertain: boolean;
}

export function fieldChanges(before: unknown, after: unknown, path: Path = []): FieldChange[] {
  if (before === after) return [];
  if (isData(before) && isData(after)) {
    return Object.keys({ ...before, ...after }).flatMap((key) =>
      fieldChanges(own(before, key), own(after, key), [...path, key]),
    );
  }
  if (Array.isArray(before) && Array.isArray(after)) {
    const [longer] = [before, after].sort((a, b) => b.length - a.length);
    return (longer ?? []).flatMap((_, at) => fieldChanges(before[at], after[at], [...path, at]));
  }
  const sameSource = before instanceof Traced && after instanceof Traced && before.key === after.key;
  if (sameSource && isDeepStrictEqual(before.pieces, after.pieces)) return [];
  const isOpen = (before instanceof Pending || after instanceof Pending) && before !== undefined && after !== undefined;
  return [
    {
      path,
      before,
      after,
      uncertain: isOpen && !sameSource && !surelyDiffer(withUnknowns(before), withUnknowns(after)),
    },
  ];
}
