import ts from "typescript";
import { bind, withDefault } from "./bindings";
import { arrayLiteral, evaluate } from "./expressions";
import { type Arm, type Frame, mayHaveMadeResources, Scope } from "./frame";
import { callGlobal } from "./globals";
import { guardsSince, merged } from "./guards";
import { callTypeKro, resourceMethod } from "./library";
import { listMethod, referenceMethod } from "./lists";
import { member } from "./members";
import { callNested } from "./runs";
import { shapeAfter, shapeOf } from "./shapes";
import { afterOutcome, executeAll } from "./statements";
import { stringMethod } from "./strings";
import { bare } from "./syntax";
import {
  type Closure,
  contents,
  type Entry,
  either,
  inheriting,
  isNullish,
  listOf,
  OPAQUE,
  UNDEFINED,
  UNKNOWN,
  unknownFrom,
  type Value,
} from "./values";

export interface Call {
  readonly node: ts.CallExpression;
  readonly args: readonly Entry[];
  readonly frame: Frame;
}

export const valuesOf = ({ args }: Pick<Call, "args">): Value[] => args.map(({ value }) => value);

export function evaluateCall(node: ts.CallExpression, frame: Frame): Value {
  const callee = bare(node.expression);
  const receiver = ts.isPropertyAccessExpression(callee) ? evaluate(callee.expression, frame) : undefined;
  const name = ts.isPropertyAccessExpression(callee) ? callee.name.text : "";
  const isMethod = receiver && !["object", "module", "api"].includes(receiver.kind);
  const target = isMethod ? receiver : receiver ? member(receiver, name, callee, frame) : evaluate(callee, frame);
  frame.machine.values.set(callee, target);
  if (isNullish(target)) return inheriting(receiver?.kind === "object" ? UNKNOWN : UNDEFINED, target);
  const call = { node, args: arrayLiteral(node.arguments, frame).items, frame };
  return isMethod ? callMethod(target, name, call) : callValue(target, call);
}

function callMethod(receiver: Value, name: string, call: Call): Value {
  switch (receiver.kind) {
    case "resource":
      return resourceMethod(receiver, name, call);
    case "shape":
      return { kind: "shape", shape: shapeAfter(receiver.shape, name, valuesOf(call)) };
    case "ref":
      return referenceMethod(receiver, name, call);
    case "plain":
    case "text":
      return stringMethod(receiver, name, call);
    case "either":
      return inheriting(either(receiver.options.map((option) => callMethod(option, name, call))), receiver);
    case "composition":
      return OPAQUE;
    default:
      return listMethod(receiver, name, call);
  }
}

export function callValue(callee: Value, call: Call): Value {
  if (callee.kind === "function") return callClosure(callee, call.args, call.frame);
  if (callee.kind === "composition") return callNested(callee, call);
  if (callee.kind !== "api") return callUnknown(call);
  if (callee.owner === "arktype") return arktype(callee.name, call);
  return callee.owner === "global" ? callGlobal(callee.name, call) : callTypeKro(callee, call);
}

/** Code that is not followed may make resources, and may change what it is given. */
export function callUnknown(call: Call): Value {
  mayHaveMadeResources(call.frame);
  for (const each of valuesOf(call).flatMap(contents)) if ("identity" in each) each.identity.open = true;
  for (const each of valuesOf(call)) if (each.kind === "resource") each.resource.handedOn = true;
  return unknownFrom(valuesOf(call));
}

function arktype(name: string, call: Call): Value {
  const [first = UNKNOWN, second] = valuesOf(call);
  if (name === "type.Record") return { kind: "shape", shape: { kind: "map", element: shapeOf(second) } };
  if (name === "type") return { kind: "shape", shape: shapeOf(second ? listOf([...call.args], []) : first) };
  const dot = name.lastIndexOf(".");
  const keyword = shapeOf({ kind: "api", owner: "arktype", name: name.slice(0, dot) });
  return { kind: "shape", shape: shapeAfter(keyword, name.slice(dot + 1), valuesOf(call)) };
}

const MOST_RECURSIONS = 4;

/** `own` is for a function whose text TypeKro reads. */
export function callClosure({ node, scope }: Closure, args: readonly Entry[], caller: Frame, own = false): Value {
  const { body, parameters } = node;
  if (!body || caller.stack.filter((each) => each === node).length >= MOST_RECURSIONS) {
    mayHaveMadeResources(caller);
    return OPAQUE;
  }
  const returns: Arm[] = [];
  const frame = { ...caller, scope: new Scope(scope), own, stack: [...caller.stack, node], returns };
  for (const [index, { name, initializer, dotDotDotToken }] of parameters.entries()) {
    const given = dotDotDotToken ? listOf(args.slice(index), frame.guards) : (args[index]?.value ?? UNDEFINED);
    bind(name, withDefault(given, initializer, frame), frame);
  }
  if (!ts.isBlock(body)) return evaluate(body, frame);
  const outcome = executeAll(body.statements, frame);
  if (!outcome.left) returns.push({ value: UNDEFINED, guards: afterOutcome(frame, outcome).guards });
  const arms = returns.map((arm) => ({ value: arm.value, guards: guardsSince(caller.guards, arm) }));
  const [only] = arms;
  if (node.asteriskToken || !only) return OPAQUE;
  return arms.length === 1 ? only.value : merged(arms, caller, "value");
}
