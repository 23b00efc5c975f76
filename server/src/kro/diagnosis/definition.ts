import { contains, type Range } from "../../text/range";
import { entriesOf, entryAt, headOf, isText, type Node, nearestNode, nodeAt, visit } from "../../yaml/tree";
import type { TypedRgd } from "../model/typed-rgd";
import { type Data, exactValue, metadataOf } from "../render/data";
import { complaintOf, denialIn } from "./complaints";
import type { Cause, Diagnosis } from "./model";
import { placeInBody, placeOfField, placeOfResource, placeOfTitle, rangeAt, resolvePath, writtenAs } from "./places";
import { conditionsOf, headingOf, isActive, isDeleting, quoted } from "./status";

/** What a check of the file itself has found. kro words a fault, and these say more exactly where it is. */
export interface Fault {
  readonly rule: string;
  readonly range: Range;
}

/** Why an RGD is not active. `definition` is the cluster's object. */
export const diagnoseDefinition = (rgd: TypedRgd, definition: Data, faults: readonly Fault[]): Diagnosis => ({
  ...headingOf(definition),
  name: `RGD ${metadataOf(definition).name}`,
  resources: [],
  causes: definitionCauses(rgd, definition, faults),
});

/** In the order in which kro sets them. Earlier releases have the other names. */
const STAGES =
  /^(GraphAccepted|ResourceGraphAccepted|GraphVerified)|(GraphRevisionsResolved)|(KindReady)|(ControllerReady)|/;

const stageOf = (type: string): number => (STAGES.exec(type)?.slice(1).findIndex(Boolean) ?? -1) >>> 0;

export function definitionCauses(rgd: TypedRgd, definition: Data, faults: readonly Fault[]): Cause[] {
  const cause = (range: Range, message: string): Cause[] => [{ kind: "inactive-rgd", range, message }];
  if (isDeleting(definition))
    return cause(placeOfTitle(rgd), "The RGD is being deleted, so kro stops serving its kind.");
  const unmet = conditionsOf(definition)
    .filter(({ status }) => status !== "True")
    .sort((a, b) => stageOf(a.type) - stageOf(b.type));
  const failed = unmet.find(({ status }) => status === "False");
  if (!failed) {
    const pending = unmet.find(({ reason }) => reason !== "AwaitingReconciliation") ?? unmet[0];
    return pending && !isActive(definition)
      ? cause(placeOfTitle(rgd), `kro has not finished with this RGD: ${quoted(pending.message)}`)
      : [];
  }
  const text = failed.message;
  const [, owner] = /owned by another ResourceGraphDefinition (\S+)/.exec(text) ?? [];
  if (owner || text.includes("is not owned by KRO")) {
    const who = owner ? `the RGD \`${owner}\`` : "a CRD that kro did not create";
    return cause(
      placeOfTitle(rgd),
      `The kind \`${rgd.source.title.name}\` already belongs to ${who}, so kro leaves this RGD inactive. Choose another kind or group${owner ? ", or give this RGD that name to replace it" : ""}.`,
    );
  }
  const [, changes] = /breaking changes detected: (.*)/s.exec(text) ?? [];
  if (changes) {
    return cause(
      faults.find(({ rule }) => rule === "compat/breaking-change")?.range ?? placeOfChange(rgd, changes),
      `kro refuses to update the CRD, because the change is breaking: ${quoted(changes)} Undo it, or annotate the RGD with \`kro.run/allow-breaking-changes: "true"\`.`,
    );
  }
  const denial = denialIn(text);
  if (denial)
    return [
      {
        kind: "missing-permission",
        range: placeOfTitle(rgd),
        message: `kro, as \`${denial.user}\`, may not ${quoted(denial.action)}`,
      },
    ];
  if (failed.type === "ControllerReady") {
    const hint = /sync/.test(text)
      ? " kro may lack the permission to list and watch this kind; see `kro-analyzer generate rbac`."
      : "";
    return cause(placeOfTitle(rgd), `kro cannot start the controller for this kind: ${quoted(text)}${hint}`);
  }
  const own = faults.filter(({ rule }) => !rule.startsWith("compat/") || failed.type === "KindReady");
  return cause(placeOfFault(rgd, text, own), `kro refuses this RGD: ${quoted(text)}`);
}

function placeOfFault(rgd: TypedRgd, text: string, faults: readonly Fault[]): Range {
  const { source } = rgd;
  const { id, expression } = complaintOf(text);
  const resource = source.resource(id ?? /\b(?:resource|id|IDs|cycle:) "?(\w+)/.exec(text)?.[1] ?? "");
  const written = expression === undefined ? [] : writtenAs(resource?.fields ?? source.fields, expression);
  const [, path] = /\bpath "?([\w.[\]/-]+)/.exec(text) ?? [];
  const body = resource ? resource.body : source.output;
  const [, step = path] = /^status\.(.*)/.exec(resource ? "" : (path ?? "")) ?? [];
  const steps = step ? resolvePath(step, exactValue(body)).path : [];
  const atPath = body && steps.length > 0 ? rangeAt(body, undefined, steps) : undefined;
  const place = written.find(({ field }) => atPath && contains(field.scalar, atPath)) ?? written[0];
  const within = (range: Range | undefined) => faults.find((fault) => range && contains(range, fault.range))?.range;
  if (place) return within(place.field.scalar) ?? placeOfField(place.field, place.expression);
  const [, unknown] = /schema not found for field (\S+)/.exec(text) ?? [];
  if (atPath) return (unknown && entryAt(body && nearestNode(body, steps.slice(0, -1)), unknown)?.key) || atPath;
  if (!resource) return placeOfDeclaration(rgd, text) ?? faults[0]?.range ?? placeOfTitle(rgd);
  if (/get schema for|REST mapping|extract GVK/.test(text))
    return within(resource.node) ?? placeInBody(resource, "kind");
  // A repeated id or a cycle is marked at another of the resources that take part.
  return within(resource.node) ?? faults[0]?.range ?? placeOfResource(rgd, resource);
}

/** SimpleSchema's errors read `field a: field b: …`, and the API server's `properties[a].properties[b]`. */
function placeOfDeclaration({ source }: TypedRgd, text: string): Range | undefined {
  const names = [...text.matchAll(/\bfield (\w+): |properties\[(?!spec\])(\w+)\]/g)].map(
    ([, own, served]) => own ?? served ?? "",
  );
  const declared = names.map((_, at) => nodeAt(source.schema, "spec", ...names.slice(0, at + 1))).findLast(Boolean);
  return declared && headOf(declared);
}

/** kro names at most the last step of a field's path, and for most changes only the marker. */
function placeOfChange(rgd: TypedRgd, changes: string): Range {
  const { schema } = rgd.source;
  const declarations: Node[] = [];
  for (const section of ["spec", "types", "status"].flatMap((key) => nodeAt(schema, key) ?? []))
    visit(section, (node) => void declarations.push(node));
  const placed = changes.split("; ").flatMap((change) => {
    const [, name] = /^(?:Required property|Field|Default value removed from required field) (\S+)/.exec(change) ?? [];
    if (name) return declarations.flatMap(entriesOf).find((entry) => entry.name === name)?.key ?? [];
    const [, type] = /^Type changed from \S* to (\S+)/.exec(change) ?? [];
    const [, marker = "", value = ""] =
      /^(Enum|Minimum|Maximum|M\w+Length|M\w+Items)\b(?: constraint (\S+) was added)?/.exec(
        change.replace(/^Validation pattern/, "Enum pattern"),
      ) ?? [];
    const sought = change.startsWith("Validation")
      ? "pattern="
      : `${marker}=${value || (/ to (\S+)$/.exec(change)?.[1] ?? "")}`;
    const spelt = type && (TYPE_WORDS[type] ?? type);
    const matching = declarations
      .filter(isText)
      .filter(({ value }) =>
        spelt ? value.startsWith(spelt) : marker && value.toLowerCase().includes(sought.toLowerCase()),
      );
    return matching.length === 1 ? matching.map(headOf) : [];
  });
  return placed[0] ?? entryAt(schema, "spec")?.key ?? placeOfTitle(rgd);
}

const TYPE_WORDS: Readonly<Record<string, string>> = { number: "float", array: "[]" };
