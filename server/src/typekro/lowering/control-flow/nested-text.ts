import ts from "typescript";
import { code } from "../../../text/words";
import type { Frame } from "../../values/frame";
import { quote, relatedAt } from "../../values/places";
import { chainRoot, descendants, isNamed, logicalOperands, wrapped } from "../../values/syntax";
import type { Fault, Value } from "../../values/types";
import { fieldOf, isPlain, isRef } from "../../values/values";

// TypeKro copies the text of a nested composition's tests, lists and ternaries with the inner names of the fields. It
// puts the caller's fields in their place only in `includeWhen`.

interface Read {
  readonly node: ts.Node;
  readonly path: readonly string[];
  /** What the caller gave for it. A part of a reference or of an unknown value is that value. */
  readonly given: Value;
}

const FIELD_OF_LIST = /^(length|filter|map|forEach)$/;

/** Each `spec.a.b` in `root`. */
function readsIn(root: ts.Node, { run, machine }: Frame): Read[] {
  const isField = (node: ts.Node): node is ts.PropertyAccessExpression =>
    ts.isPropertyAccessExpression(node) &&
    !FIELD_OF_LIST.test(node.name.text) &&
    !(ts.isCallExpression(node.parent) && node.parent.expression === node);
  const pathOf = (node: ts.Node): string[] => (isField(node) ? [...pathOf(node.expression), node.name.text] : []);
  const argument = run?.rendering.nested.findLast(({ composition }) => composition === run.composition)?.argument;
  return descendants(root)
    .filter((node) => isField(node) && !isField(wrapped(node).parent) && isNamed(chainRoot(node), run?.specName))
    .flatMap((node) => {
      const path = pathOf(node);
      const given = machine.values.get(node) ?? path.reduce<Value | undefined>(fieldOf, argument);
      return given && given.kind !== "unknown" && given.kind !== "either" ? { node, path, given } : [];
    });
}

function fault(node: ts.Node, effect: string, { run }: Frame): Fault {
  const related = run?.outer ? [relatedAt(run.outer.call.expression, "The composition is nested here.")] : [];
  return { kind: "nested-field", node, effect, refs: [], related };
}

/** For the test round a resource. */
export function unmappedTest(test: ts.Node, frame: Frame): Fault | undefined {
  const isAbsent = ({ node, given }: Read) => isPlain(given, undefined) && logicalOperands(test).includes(node);
  const read = readsIn(test, frame).find((each) => !(isRef(each.given) && !each.given.resource) && !isAbsent(each));
  const effect =
    read &&
    `TypeKro makes this test an \`includeWhen\`, and can do so only if the caller gives a field of its own spec for ${quote(read.node)}. Here it does not, so rendering throws or the resource is never made.`;
  return effect ? fault(test, effect, frame) : undefined;
}

/** For the list of a loop, or a ternary. */
export function unmappedText(node: ts.Node, frame: Frame): Fault | undefined {
  const isSame = ({ given, path }: Read) => isRef(given) && !given.resource && given.path.join() === path.join();
  const read = readsIn(node, frame).find((each) => !isSame(each));
  const effect =
    read &&
    `TypeKro copies this into the outer RGD as ${code(["schema.spec", ...read.path].join("."))}, whatever the caller gives, so kro refuses the RGD or reads the wrong field.`;
  return effect ? fault(ts.isConditionalExpression(node) ? node.condition : node, effect, frame) : undefined;
}
