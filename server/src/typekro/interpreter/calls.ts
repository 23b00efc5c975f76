import { callArktype, shapeAfter } from "../lowering/library/arktype";
import { resourceMethod } from "../lowering/library/resources";
import { callNested } from "../lowering/library/runs";
import { callTypeKro } from "../lowering/library/typekro";
import { callGlobal } from "../lowering/placeholders/globals";
import { listMethod, referenceMethod } from "../lowering/placeholders/lists";
import { stringMethod } from "../lowering/placeholders/strings";
import { callUnknown } from "../lowering/placeholders/unknown-call";
import { either, inheriting } from "../values/derived";
import { type Call, valuesOf } from "../values/frame";
import type { Value } from "../values/types";
import { OPAQUE } from "../values/values";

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
    default:
      return listMethod(receiver, name, call);
  }
}

export function callValue(callee: Value, call: Call): Value {
  if (callee.kind === "function") return call.frame.machine.evaluator.callClosure(callee, call.args, call.frame);
  if (callee.kind === "composition") return callNested(callee, call);
  if (callee.kind !== "api") return callUnknown(call);
  if (callee.owner === "arktype") return callArktype(callee.name, call);
  return callee.owner === "global" ? callGlobal(callee.name, call) : callTypeKro(callee, call);
}
