import { placeOf } from "../../typekro/values/places";
import type { Rule } from "../rule";

export const notFollowed: Rule = {
  id: "structure/not-followed",
  severity: "info",
  summary: "Part of a composition could not be followed, and so was not checked.",
  check: {
    *composition({ faults }) {
      const notes = faults.filter(({ kind }) => kind === "not-followed");
      // A function is named once, however often it is called.
      const subjectOf = ({ effect }: (typeof notes)[number]) => effect.split(", so ")[0];
      for (const note of notes) {
        if (notes.find((each) => subjectOf(each) === subjectOf(note)) === note)
          yield { ...placeOf(note.node), message: note.effect };
      }
    },
  },
};

export const CUT_SHORT =
  "This file's compositions are too large or too deeply nested to follow to the end, so part of them was not checked.";
