import ts from "typescript";
import { faultsOf } from "../../values/derived";
import type { Frame, Machine, PlainCall } from "../../values/frame";
import { isParsed } from "../../values/syntax";
import type { CompositionValue, Entry, Member, Rendering, Run, Value } from "../../values/types";
import { fieldOf, OPAQUE, objectOf, optionsOf, rootRef, UNDEFINED, UNKNOWN } from "../../values/values";
import { untranslatedCall } from "../control-flow/status-builder";
import { stubFaults } from "../control-flow/stubs";
import { callUnknown, noteUnchecked } from "../placeholders/unknown-call";
import { shapeOf } from "./arktype";

function runOf(composition: CompositionValue, rendering: Rendering, outer?: Run["outer"]): Run {
  const name = composition.build.kind === "function" ? composition.build.node.parameters[0]?.name : undefined;
  return { composition, rendering, outer, specName: name && ts.isIdentifier(name) ? name.text : undefined };
}

/** Calls a composition's functions with `spec`, and gives the status. */
function build(run: Run, spec: Value, caller: Frame): Value {
  const { build, buildStatus, node } = run.composition;
  const frame = { ...caller, run };
  const { callClosure } = frame.machine.evaluator;
  if (build.kind !== "function") {
    run.rendering.open = true;
    noteUnchecked(
      node.arguments[1] ?? node,
      "The composition's function comes from code that is not followed, so it was not checked.",
      frame,
    );
    return OPAQUE;
  }
  if (!buildStatus) return callClosure(build, [{ value: spec, node }], frame, isParsed(build));
  const schema = { value: objectOf([["spec", { value: spec, node }]], [], true), node };
  const resources = callClosure(build, [schema], frame);
  for (const [key, { value }] of resources.kind === "object" ? resources.entries : []) {
    const resource = value.kind === "resource" ? value.resource : undefined;
    run.rendering.aliases.set(key, resource);
    // What the builder returns joins the graph, wherever it was made.
    if (resource && !run.rendering.resources.includes(resource)) run.rendering.resources.push(resource);
  }
  return buildStatus.kind === "function"
    ? callClosure(
        buildStatus,
        [schema, { value: resources, node }],
        frame,
        isParsed(buildStatus) && !untranslatedCall(run),
      )
    : OPAQUE;
}

/** Runs a composition as `toYaml()` does: with a placeholder for the spec. */
export function render(composition: CompositionValue, frame: Frame): { run: Run; status: Value; machine: Machine } {
  const spec = shapeOf(fieldOf(composition.definition, "spec"));
  const run = runOf(composition, {
    spec,
    resources: [],
    faults: [],
    aliases: new Map(),
    nested: [],
    reached: new Set(),
    tested: [],
    open: false,
  });
  const status = build(run, rootRef(spec), frame);
  if (!frame.machine.cutShort && !(status.kind === "unknown" && status.opaque))
    run.rendering.faults.push(...stubFaults(run));
  return { run, status, machine: frame.machine };
}

/** A composition called inside another. Its resources join the caller's, and its status is inlined where it is read. */
export function callNested(composition: CompositionValue, call: PlainCall): Value {
  const { node, frame } = call;
  if (!frame.run) return callUnknown(call);
  const { rendering } = frame.run;
  const argument = call.args[0]?.value ?? UNDEFINED;
  rendering.nested.push({ composition, argument });
  const outer = { run: frame.run, call: node, inComposition: frame.inComposition };
  const run = runOf(composition, rendering, outer);
  const status = build(run, argument, frame);
  const entries: Member[] = [
    ["status", { node, value: inlined({ value: status, node }, run) }],
    ["spec", { node, value: argument }],
  ];
  return objectOf(entries, frame.conditions, true);
}

const DEEPEST = 16;

/** What the inner composition computed for its status has become CEL, so nothing is wrong with it any more. */
function inlined(entry: Entry, run: Run, depth = 0): Value {
  const { value } = entry;
  if (value.kind !== "object") {
    const status = { entry, run };
    return faultsOf(value).length > 0 || value.kind === "ref"
      ? { ...OPAQUE, from: value.kind === "ref" ? [value] : value.from, status }
      : { ...value, status };
  }
  if (depth > DEEPEST) return UNKNOWN;
  const entries = [...value.entries].map(
    ([key, entry]): Member => [key, { ...entry, value: inlined(entry, run, depth + 1) }],
  );
  return objectOf(entries, [], true);
}

/** CEL in the status may name a resource by a variable that holds it. */
export function noteAlias(name: string, value: Value, { run }: Frame): void {
  for (const each of optionsOf(value)) {
    if (each.kind === "resource") run?.rendering.aliases.set(name, each.resource);
    else if (each.kind === "object" && each.entries.has("status")) run?.rendering.aliases.set(name, undefined);
  }
}
