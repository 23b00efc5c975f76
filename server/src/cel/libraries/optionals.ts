import type { Library, MacroDeclaration } from "../environment";
import { BOOL, INT, listOf, mapOf, optionalOf } from "../types";
import { declareFunction, K, on, T, takes, V } from "./declare";

const OPTIONAL = optionalOf(T);

const intoList = takes({ list: optionalOf(listOf(T)), index: INT }, OPTIONAL);
const intoMap = takes({ map: optionalOf(mapOf(K, V)), key: K }, optionalOf(V));

function macro(name: "optMap" | "optFlatMap", doc: string): MacroDeclaration {
  return { kind: "macro", name, doc, form: name, receivers: ["optional"], parameters: ["x", "result"], variables: 1 };
}

export const optionals: Library = {
  operators: {
    "[]": [intoList, intoMap],
    "[?]": [
      takes({ list: listOf(T), index: INT }, OPTIONAL),
      intoList,
      takes({ map: mapOf(K, V), key: K }, optionalOf(V)),
      intoMap,
    ],
  },
  declarations: [
    declareFunction("optional.of", "An optional that holds the value.", takes({ value: T }, OPTIONAL)),
    declareFunction(
      "optional.ofNonZeroValue",
      "An optional that holds the value, unless it is zero, false, null or empty.",
      takes({ value: T }, OPTIONAL),
    ),
    declareFunction("optional.none", "An empty optional.", takes({}, OPTIONAL)),
    declareFunction(
      "optional.unwrap",
      "The values of the optionals that have one.",
      takes({ list: listOf(OPTIONAL) }, listOf(T)),
    ),
    declareFunction("unwrapOpt", "The values of the optionals that have one.", on(listOf(OPTIONAL), {}, listOf(T))),
    declareFunction("hasValue", "Whether the optional holds a value.", on(OPTIONAL, {}, BOOL)),
    declareFunction("value", "The optional's value. An empty optional is an error.", on(OPTIONAL, {}, T)),
    declareFunction(
      "or",
      "This optional if it holds a value, or else the other.",
      on(OPTIONAL, { other: OPTIONAL }, OPTIONAL),
    ),
    declareFunction(
      "orValue",
      "The optional's value, or the fallback if it is empty.",
      on(OPTIONAL, { fallback: T }, T),
    ),
    declareFunction(
      "first",
      "The first element, as an optional that is empty if the list is.",
      on(listOf(T), {}, OPTIONAL),
    ),
    declareFunction(
      "last",
      "The last element, as an optional that is empty if the list is.",
      on(listOf(T), {}, OPTIONAL),
    ),
    macro("optMap", "An optional of the result, computed only if there is a value."),
    macro("optFlatMap", "The result, itself an optional, computed only if there is a value."),
  ],
};
