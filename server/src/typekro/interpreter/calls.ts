import ts from "typescript";
import { conditionOf } from "../lowering/control-flow/conditions";
import { callArktype, shapeAfter } from "../lowering/library/arktype";
import { resourceMethod } from "../lowering/library/resources";
import { callNested } from "../lowering/library/runs";
import { callTypeKro } from "../lowering/library/typekro";
import { hashMethod } from "../lowering/placeholders/built-ins";
import { collectionMethod } from "../lowering/placeholders/collections";
import { callGlobal } from "../lowering/placeholders/globals";
import { listMethod, referenceMethod } from "../lowering/placeholders/lists";
import { member } from "../lowering/placeholders/members";
import { patternMethod, stringMethod } from "../lowering/placeholders/strings";
import { callUnknown, notFollowed } from "../lowering/placeholders/unknown-call";
import { urlMethod } from "../lowering/placeholders/urls";
import { either, inheriting } from "../values/derived";
import { type Call, under, valuesOf } from "../values/frame";
import type { Closure, Value } from "../values/types";
import { isNullish, OPAQUE, UNKNOWN } from "../values/values";

export function callMethod(receiver: Value, name: string, call: Call): Value {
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
    case "pattern":
      return patternMethod(receiver, name, call);
    case "function":
      return functionMethod(receiver, name, call);
    case "object":
      return callValue(boundTo(receiver, member(receiver, name, call.node, call.frame)), call);
    case "list":
      if (!receiver.identity.collection) return listMethod(receiver, name, call);
      if (receiver.identity.collection === "URL") return urlMethod(receiver, name, call);
      return (receiver.identity.collection === "Hash" ? hashMethod : collectionMethod)(receiver, name, call);
    case "unknown": {
      // A field of a nested composition's status is still the reference that was returned for it.
      const returned = receiver.status?.entry.value;
      if (returned?.kind === "ref") return referenceMethod(returned, name, call);
      if (receiver.via) notFollowed([receiver.via], call);
      return listMethod(receiver, name, call);
    }
    default:
      return listMethod(receiver, name, call);
  }
}

export const boundTo = (self: Value, callee: Value): Value =>
  callee.kind === "function" ? { self, ...callee } : callee;

function functionMethod(callee: Closure, name: string, call: Call): Value {
  const [self, ...args] = call.args;
  const bound = { self: self?.value, ...callee };
  if (name === "bind") return { ...bound, bound: [...(callee.bound ?? []), ...args] };
  const list = args[0]?.value;
  if (name === "apply" && list?.kind === "list") return callValue(bound, { ...call, args: list.items });
  return name === "call" ? callValue(bound, { ...call, args }) : callUnknown(call);
}

export function callValue(callee: Value, call: Call): Value {
  if (callee.kind === "function")
    return inheriting(call.frame.machine.evaluator.callClosure(callee, call.args, call.frame), callee);
  if (callee.kind === "either") {
    // Which one runs is not known, so none of them surely does.
    const frame = under(call.frame, conditionOf("if", call.node, UNKNOWN, call.frame));
    const results = callee.options
      .filter((each) => !isNullish(each))
      .map((each) => callValue(each, { ...call, frame }));
    return inheriting(either(results), callee);
  }
  const { node } = call;
  if (callee.kind === "composition" && ts.isCallExpression(node)) return callNested(callee, { ...call, node });
  if (callee.kind !== "api" || !ts.isCallExpression(node)) return inheriting(callUnknown(call), callee);
  const [self, ...args] = call.args;
  const borrowed = /^(?:String|Array|Number)\.prototype\.(\w+)\.call$/.exec(callee.name)?.[1];
  if (borrowed && self) return callMethod(self.value, borrowed, { ...call, args });
  if (callee.owner === "arktype") return callArktype(callee.name, call);
  return callee.owner === "global" ? callGlobal(callee.name, call) : callTypeKro(callee, { ...call, node });
}
