import { isDeepStrictEqual } from "node:util";
import { amountOf } from "../../kube/ownership/server-values";
import { refusedUpdates } from "../../kube/validation/immutable";
import { refusalsOf } from "../../kube/validation/object";
import { isWithin, type Refusal } from "../../kube/validation/refusal";
import type { Related } from "../../text/finding";
import { code } from "../../text/words";
import { type Path, pathText } from "../../yaml/tree";
import type { GraphNode } from "../read/node";
import { asData, type Data, descendants, exactValue, valueAt } from "../render/data";
import type { Member } from "../render/readiness";
import { holdsSecret, revealed } from "../render/secrets";
import { fieldsNamedIn, type NamedField, reasonOf, withoutValues } from "./complaints";
import type { Cause, Evidence } from "./model";
import { type Culprit, memberName, membersOf } from "./objects";
import { placeOfResource, rangeAt, resolvePath } from "./places";
import { namesSecret } from "./readings";
import { quoted } from "./status";

/** The API server's refusal of an object, on the field that it names. */
export function refusal(evidence: Evidence, { resource, member, name }: Culprit, text: string): Cause {
  const { graph, conceal } = evidence;
  const object = asData(member?.applied ? revealed(member.applied) : exactValue(resource.body));
  const place = (path: Path) => rangeAt(resource.body ?? resource.node, object, path);
  const aboutNamespace = /^namespaces "|new content in namespace/.test(text);
  const named = pathsOf(
    aboutNamespace ? [{ path: "metadata.namespace", value: undefined }] : fieldsNamedIn(text),
    object,
  );
  // A value that cannot be decoded, such as a quantity, is refused without its path.
  const isUndecoded = named.length === 0 && /to proper version|cannot be handled as/.test(text);
  const paths = isUndecoded ? ownRefusals(evidence, resource, member).map(({ path }) => path) : named;
  const [first, ...others] = paths;
  const concerned = (path: Path) =>
    paths.length === 0 || paths.some((each) => isWithin(path, each) || isWithin(each, path));
  const secret =
    resource.gvk?.kind === "Secret" ||
    resource.bodyFields.some(
      (field) =>
        concerned(field.path) && (namesSecret(graph, field) || holdsSecret(valueAt(member?.applied, field.path))),
    );
  const reason = reasonOf(text);
  const verb = member?.observed ? "update" : member && !evidence.unread.has(resource) ? "create" : "apply";
  const outlook = member?.observed ? " The object stays as it was." : "";
  const range = first ? place(first) : placeOfResource(graph, resource);
  const changed = first && member?.observed && changedBelow(evidence, { resource, member, name }, object, first);
  const change: Related | undefined = changed && {
    range: place(changed),
    message: `${code(pathText(changed))} of ${name} is not what the ${graph.source.grammar.words.kind} renders, and the API server refuses to change it. Put it back, or delete the object so that kro makes it anew.`,
  };
  return {
    kind: "refused-object",
    resource,
    range,
    message: `The API server refuses to ${verb} ${name}: ${quoted(conceal(secret ? withoutValues(reason) : reason))}${outlook}`,
    related: others
      .filter((path) => place(path).start !== range.start)
      .map((path) => ({ range: place(path), message: `${code(pathText(path))} is refused too.` })),
    change: change?.range.start === range.start ? undefined : change,
  };
}

/** For an instance in error whose conditions do not say why: an object that we know to be invalid. */
export function foreseenRefusals(evidence: Evidence): Cause[] {
  return [...evidence.run.outcomes.keys()].flatMap((resource) =>
    membersOf(evidence, resource)
      .flatMap((member) =>
        ownRefusals(evidence, resource, member).map(
          ({ path, message }): Cause => ({
            kind: "refused-object",
            resource,
            range: rangeAt(resource.body ?? resource.node, revealed(member.applied), path),
            message: `kro gives no reason, but the API server refuses ${memberName(member)} as it is rendered: ${path.length > 0 ? code(pathText(path)) : "it"} ${message}.`,
          }),
        ),
      )
      .slice(0, 1),
  );
}

const ownRefusals = ({ graph }: Evidence, resource: GraphNode, member: Member | undefined): Refusal[] =>
  resource.gvk && member?.applied
    ? refusalsOf(revealed(member.applied), resource.gvk, graph.definitionOf(resource)?.schema)
    : [];

/** Those that the object has come first, since the server also names the defaults that it copied from them. */
function pathsOf(fields: readonly NamedField[], object: Data): Path[] {
  const resolved = fields.map(({ path: text, value }) => {
    const { path, whole } = resolvePath(text, object);
    // For a label or a quantity, the server names the map and quotes the key or the value.
    const quotedOne = [...descendants(valueAt(object, path), path)].find(
      (each) => value !== undefined && (each.value === value || each.path.at(-1) === value),
    );
    return { path: quotedOne?.path ?? path, exact: whole || !!quotedOne };
  });
  return resolved
    .filter(({ path }) => path.length > 0)
    .sort((a, b) => Number(b.exact) - Number(a.exact))
    .map(({ path }) => path);
}

/** The server names an immutable field as a whole, however small the edit within it. */
function changedBelow({ graph }: Evidence, { resource, member }: Culprit, object: Data, named: Path): Path | undefined {
  const [live, { gvk }] = [member?.observed, resource];
  const refused = gvk ? refusedUpdates(live, object, gvk, graph.definitionOf(resource)?.schema) : [];
  const isSame = (a: unknown, b: unknown) =>
    isDeepStrictEqual(a, b) || (!a && !b) || (amountOf(a) !== undefined && amountOf(a) === amountOf(b));
  return refused
    .filter(({ path }) => isWithin(path, named))
    .flatMap(({ path }) => [...descendants(valueAt(object, path), path)])
    .find(({ value, path }) => typeof value !== "object" && !isSame(value, valueAt(live, path)))?.path;
}
