import type { CheckError } from "../../cel/checked";
import type { Environment } from "../../cel/environment";
import { describeType, typeName } from "../../kro/model/type-words";
import type { Range } from "../../text/range";
import { code, series } from "../../text/words";

type NoOverload = Extract<CheckError, { code: "no-overload" }>;

export const describeWrongType = ({ expected, actual }: Extract<CheckError, { code: "wrong-type" }>): string =>
  `This must be ${series(
    expected.map((type) => (type.kind === "list" || type.kind === "map" ? `a ${type.kind}` : describeType(type))),
    "or",
  )}, but it is ${describeType(actual)}.`;

export function tokenOf({ node, operands: [test] }: NoOverload): Range {
  if (node.kind === "call") return node.name;
  if (node.kind === "binary") return node.operatorRange;
  if (node.kind === "index") return { start: node.operand.end, end: node.end };
  if (node.kind !== "conditional") return node;
  return test && !isTest(test.type.kind) ? node.test : { start: node.whenTrue.start, end: node.whenFalse.end };
}

const isTest = (kind: string): boolean => ["bool", "dyn", "unknown"].includes(kind);

export function describeOverload({ node, name, operands }: NoOverload, environment: Environment): string {
  const types = operands.map(({ type }) => type);
  const [first = "", second = "", third = ""] = types.map(describeType);
  const optional = types.some(({ kind }) => kind === "optional") ? " Unwrap an optional with `.orValue(…)`." : "";
  switch (node.kind) {
    case "conditional":
      if (!isTest(types[0]?.kind ?? ""))
        return `The test of \`? :\` must be \`boolean\`, but it is ${first}.${optional}`;
      return second === third
        ? "The branches of `? :` are objects from different places, which CEL takes for different types. Wrap one in `dyn(…)`."
        : `The branches of \`? :\` must have one type, but they are ${second} and ${third}.${optional}`;
    case "index":
      return types[0]?.kind === "struct"
        ? "An object cannot be indexed with `[ ]`. Read its fields with a dot, or declare it as a map."
        : `${first} cannot be indexed with ${second}.${optional}`;
    case "unary":
      return `${code(name)} does not work on ${first}.${optional}`;
    case "binary":
      if (types.some(({ kind }) => kind === "null")) {
        return `${code(name)} does not work on ${first} and ${second}. To ask whether a field is set, use \`has(…)\`.`;
      }
      return `${code(name)} does not work on ${first} and ${second}.${optional || " CEL converts nothing by itself."}`;
    case "call": {
      const isMethod = operands[0]?.node === node.target && node.target !== undefined;
      const given = signature(name, types.map(typeName), isMethod);
      const forms = environment
        .overloads(name)
        .map(({ receiver, parameters }) =>
          signature(
            name,
            [...(receiver ? [receiver] : []), ...parameters.map(({ type }) => type)].map(typeName),
            !!receiver,
          ),
        );
      return `There is no ${given}.${optional || (forms.length > 0 && forms.length <= 4 ? ` There is ${series(forms)}.` : "")}`;
    }
  }
}

function signature(name: string, [first, ...rest]: readonly string[], isMethod: boolean): string {
  const all = first === undefined ? [] : [first, ...rest];
  return code(isMethod ? `${first}.${name}(${rest.join(", ")})` : `${name}(${all.join(", ")})`);
}
