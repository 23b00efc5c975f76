import { inputsOf, overlap } from "../../kro/model/input-reads";
import type { TypedRgd } from "../../kro/model/typed-rgd";
import type { Field, GraphNode } from "../../kro/read/node";
import type { Declaration } from "../../kro/read/simpleschema/build";
import { propertyOf } from "../../kube/schema/schema";
import { covers, immutableFields } from "../../kube/validation/immutable";
import { isWithin } from "../../kube/validation/refusal";
import { insert } from "../../text/edit";
import { type Fix, unsafeFix } from "../../text/finding";
import { code, series } from "../../text/words";
import { editValue } from "../../yaml/edits";
import { headOf, isText, nodeAt, type Path, pathText, toPlain } from "../../yaml/tree";
import type { Rule } from "../rule";

interface Follower {
  readonly field: Field;
  readonly resource: GraphNode;
  /** The immutable field that it is part of. */
  readonly fixed: Path;
  readonly input: Path;
}

export const immutableFollowsSpec: Rule = {
  id: "lifecycle/immutable-follows-spec",
  severity: "warning",
  summary: "A field that cannot change is made from a spec field that can.",
  gathers: true,
  check: {
    *rgdResource(rgd) {
      // A composition has no way to mark a field as immutable.
      if (rgd.source.rendered) return;
      const byDeclaration = new Map<Declaration, Follower[]>();
      for (const follower of rgd.source.resources.flatMap((resource) => followersIn(rgd, resource))) {
        const declaration = editableAt(rgd, follower.input);
        if (declaration) byDeclaration.set(declaration, [...(byDeclaration.get(declaration) ?? []), follower]);
      }
      // One value may follow several spec fields, and is safe only once all of them are fixed.
      const byValue = new Map<Field, [Declaration, Follower[]][]>();
      for (const entry of byDeclaration) {
        const field = entry[1][0]?.field;
        if (field) byValue.set(field, [...(byValue.get(field) ?? []), entry]);
      }
      for (const entries of byValue.values()) {
        const [first, ...others] = entries.flatMap(([, followers]) => followers);
        if (!first) continue;
        const declarations = entries.map(([declaration]) => declaration);
        const names = entries.map(([, [follower]]) => code(pathText(follower?.input.slice(1) ?? [])));
        const [edited, noun] = names.length > 1 ? ["one of them", "each"] : [names[0], "the field"];
        const scalars = new Set(others.map(({ field }) => field.scalar).filter((each) => each !== first.field.scalar));
        yield {
          range: headOf(first.field.scalar),
          message:
            `${code(pathText(first.fixed))} of this ${first.resource.gvk?.kind} cannot change, but it follows ${series(names)}. ` +
            `Once an instance edits ${edited}, the API server refuses every update and the instance stays in \`ERROR\`. ` +
            `Mark ${noun} \`immutable=true\`, or make it part of the object's name.`,
          related: [
            ...declarations.map(({ entry }, at) => ({ range: entry.key, message: `${names[at]} is declared here.` })),
            ...[...scalars].map((scalar) => ({ range: headOf(scalar), message: "This cannot change either." })),
          ],
          fixes: rgd.release.absentMarkers.includes("immutable") ? [] : markerFix(declarations),
        };
      }
    },
  },
};

function followersIn(rgd: TypedRgd, resource: GraphNode): Follower[] {
  const { gvk, body, external, bodyFields } = resource;
  // Nearly all of a bare Pod is fixed, so every field that it reads would be reported.
  if (!gvk || external || gvk.kind === "Pod") return [];
  const read = (path: Path) => toPlain(nodeAt(body, ...path.map(String)));
  const immutable = immutableFields(gvk, rgd.definitionOf(resource)?.schema, read);
  if (immutable.length === 0) return [];
  // An object with a new name is a new object, and kro deletes the old one.
  const naming = inputsOf(
    rgd,
    bodyFields.filter(({ path }) => ["name", "namespace"].some((key) => overlap(path, ["metadata", key]))),
  );
  return bodyFields.flatMap((field) => {
    const fixed = immutable.find((each) => covers(each, field.path));
    const inputs = fixed ? inputsOf(rgd, [field]) : [];
    // `has(a) ? a.b : c` follows `a.b`, and not all of `a`.
    const isGuard = (input: Path) => inputs.some((other) => other.length > input.length && isWithin(other, input));
    return inputs
      .filter((input) => input[0] === "spec" && !isGuard(input) && !naming.some((each) => overlap(each, input)))
      .map((input) => ({ field, resource, input, fixed: field.path.slice(0, fixed?.path.length) }));
  });
}

/** The declaration of a spec field, unless it or a holder restricts its updates. */
function editableAt({ simpleSchema }: TypedRgd, [, ...path]: Path): Declaration | undefined {
  let schema = simpleSchema.spec;
  for (const step of path) {
    if (!schema.properties) break;
    const member = propertyOf(schema, String(step));
    if (!member || member.incomplete || member.enum?.length === 1) return undefined;
    if (member["x-kubernetes-validations"]?.some(({ rule }) => rule.includes("oldSelf"))) return undefined;
    schema = member;
  }
  return simpleSchema.declarations.get(schema);
}

function markerFix(declarations: readonly Declaration[]): Fix[] {
  const edits = declarations.map(({ entry: { value }, markers }) => {
    if (!isText(value) || markers.some(({ marker }) => marker.key.text === "immutable")) return [];
    const marker = insert(value.value.trimEnd().length, `${value.value.includes("|") ? "" : " |"} immutable=true`);
    return editValue(value, [marker]);
  });
  if (edits.some((each) => each.length === 0)) return [];
  return unsafeFix(
    `Mark ${series(declarations.map(({ entry }) => code(entry.name)))} as \`immutable=true\``,
    edits.flat(),
  );
}
