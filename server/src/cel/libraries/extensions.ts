import type { Library } from "../environment";
import { BOOL, BYTES, DYN, INT, listOf, ORDERED_TYPES, STRING } from "../types";
import { declareFunction, declareLoop, on, T, takes } from "./declare";

const LIST = listOf(T);

export const lists: Library = {
  declarations: [
    declareFunction(
      "slice",
      "The elements from `start` up to, but not including, `end`.",
      on(LIST, { start: INT, end: INT }, LIST),
    ),
    declareFunction(
      "flatten",
      "The list with inner lists spliced in, one level deep unless a depth is given.",
      on(listOf(LIST), {}, LIST),
      on(listOf(DYN), { depth: INT }, listOf(DYN)),
    ),
    declareFunction("distinct", "The list with only the first of equal elements.", on(LIST, {}, LIST)),
    declareFunction("reverse", "The elements in reverse order.", on(LIST, {}, LIST)),
    declareFunction(
      "sort",
      "The elements in ascending order.",
      ...ORDERED_TYPES.map(listOf).map((list) => on(list, {}, list)),
    ),
    {
      ...declareLoop("sortBy", "sortBy", ["x"], ["key"], "The elements in ascending order of a key."),
      receivers: ["list"],
    },
    declareFunction(
      "lists.range",
      "The ints from 0 up to, but not including, `count`.",
      takes({ count: INT }, listOf(INT)),
    ),
  ],
};

const PAIR = ["key", "value"];

/** A loop whose result may be preceded by a test. */
function transform(name: string, form: "map" | "transformMap" | "transformMapEntry", result: string, doc: string) {
  return [
    declareLoop(name, form, PAIR, [result], `${doc}.`),
    declareLoop(name, form, PAIR, ["test", result], `${doc} that passes the test.`),
  ];
}

export const twoVariable: Library = {
  declarations: [
    declareLoop("all", "all", PAIR, ["test"], "Whether the test holds for every key, or index, and its value."),
    declareLoop("exists", "exists", PAIR, ["test"], "Whether the test holds for some key, or index, and its value."),
    ...["existsOne", "exists_one"].map((name) =>
      declareLoop(
        name,
        "existsOne",
        PAIR,
        ["test"],
        "Whether the test holds for exactly one key, or index, and its value.",
      ),
    ),
    ...transform("transformList", "map", "result", "A list with a result for each entry or element"),
    ...transform(
      "transformMap",
      "transformMap",
      "result",
      "A map with the same key and a new value for each entry or element",
    ),
    ...transform(
      "transformMapEntry",
      "transformMapEntry",
      "entries",
      "One map made of the maps given for each entry or element",
    ),
  ],
};

export const bindings: Library = {
  declarations: [
    {
      kind: "macro",
      name: "cel.bind",
      doc: "Gives a value a name for use in the result.",
      form: "bind",
      parameters: ["name", "value", "result"],
      variables: 1,
    },
  ],
};

export const encoders: Library = {
  declarations: [
    declareFunction(
      "base64.encode",
      "The bytes as base64 text. For a string, pass `bytes(text)`.",
      takes({ data: BYTES }, STRING),
    ),
    declareFunction("base64.decode", "The bytes that base64 text stands for.", takes({ text: STRING }, BYTES)),
  ],
};

/** What cel-go 0.31 adds to the encoders. */
export const jsonEncode: Library = {
  declarations: [
    declareFunction("json.encode", "The value as JSON text, by protobuf's rules.", takes({ value: DYN }, STRING)),
  ],
};

const twoSets = takes({ list: LIST, other: LIST }, BOOL);

export const sets: Library = {
  declarations: [
    declareFunction("sets.contains", "Whether the list has every element of the other.", twoSets),
    declareFunction(
      "sets.equivalent",
      "Whether both have the same elements, whatever their order and number.",
      twoSets,
    ),
    declareFunction("sets.intersects", "Whether the lists share an element.", twoSets),
  ],
};
