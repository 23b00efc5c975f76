import { selectionPath } from "../../cel/ast";
import { propertyName } from "../../cel/property-names";
import { inclusionOf } from "../../kro/model/inclusion";
import { inputsOf, overlap } from "../../kro/model/input-reads";
import { definerOf } from "../../kro/model/instance-kind";
import type { Schema } from "../../kube/schema/schema";
import { schemaAt } from "../../kube/schema/schema";
import { violations } from "../../kube/validation/validate";
import type { TextEdit } from "../../text/edit";
import { insert, replace } from "../../text/edit";
import { unsafeFix } from "../../text/finding";
import { code, series } from "../../text/words";
import { editValue } from "../../yaml/edits";
import type { Text } from "../../yaml/tree";
import { isText } from "../../yaml/tree";
import type { Rule } from "../rule";

const BOUNDS = [
  ["minimum", "maximum"],
  ["minLength", "maxLength"],
  ["minItems", "maxItems"],
] as const;

export const widerThanChild: Rule = {
  id: "runtime/wider-than-child",
  severity: "warning",
  summary: "A spec field's bounds allow values that the nested RGD it is handed to refuses.",
  check: {
    *rgdResource(rgd) {
      for (const field of rgd.source.fields) {
        const { whole, resource, position, path } = field;
        const child = position === "template" && resource && definerOf(rgd.definitionOf(resource));
        const [root, section, ...read] = (child && whole && selectionPath(whole.parsed.root)) || [];
        if (!child || !whole || root !== "schema" || section !== "spec" || path[0] !== "spec") continue;
        // A condition may keep the wider values away from the child.
        if (inputsOf(rgd, inclusionOf(rgd).conditions(resource)).some((input) => overlap(input, [section, ...read])))
          continue;
        const ours = schemaAt(rgd.simpleSchema.spec, read.map(propertyName));
        const theirs = schemaAt(child.rgd.simpleSchema.spec, path.slice(1));
        const declared = ours && rgd.simpleSchema.declarations.get(ours)?.entry;
        const markers = ours && theirs && !ours.enum && !ours["x-kubernetes-validations"] ? tighter(ours, theirs) : [];
        if (!declared || markers.length === 0) continue;
        const { key, value, name } = declared;
        const childKey = theirs && child.rgd.simpleSchema.declarations.get(theirs)?.entry.key;
        yield {
          range: whole.range,
          message:
            `${code(name)} allows values that ${resource.gvk?.kind} refuses, since that has ${series(markers.map(code))}. ` +
            "An instance with such a value is accepted, and then fails. Tightening a bound is a breaking change for an RGD in use.",
          related: [
            { range: key, message: `${code(name)} is declared here.` },
            ...(childKey
              ? [{ ...child.rgd.source.placeOf(childKey, child.path), message: "The nested RGD's bounds are here." }]
              : []),
          ],
          fixes: unsafeFix(
            `Give ${code(name)} ${series(markers.map(code))}`,
            isText(value) && fitsDefault(ours, theirs) ? withMarkers(value, markers) : undefined,
          ),
        };
      }
    },
  },
};

/** The child's bounds that the parent does not keep, as markers. A field with no bounds claims nothing. */
function tighter(parent: Schema, child: Schema): string[] {
  return BOUNDS.filter((pair) => pair.some((key) => parent[key] !== undefined)).flatMap(([least, most]) => [
    ...((child[least] ?? -Infinity) > (parent[least] ?? (least === "minimum" ? -Infinity : 0))
      ? [`${least}=${child[least]}`]
      : []),
    ...((child[most] ?? Infinity) < (parent[most] ?? Infinity) ? [`${most}=${child[most]}`] : []),
  ]);
}

const fitsDefault = (parent: Schema | undefined, child: Schema | undefined): boolean =>
  parent?.default === undefined || violations(parent.default, child ?? {}).length === 0;

function withMarkers(scalar: Text, markers: readonly string[]): TextEdit[] | undefined {
  const edits = markers.map((marker) => {
    const found = new RegExp(String.raw`(?<=[\s|])${marker.split("=")[0]}=\S+`).exec(scalar.value);
    if (found) return replace({ start: found.index, end: found.index + found[0].length }, marker);
    return insert(scalar.value.trimEnd().length, ` ${marker}`);
  });
  return scalar.value.includes("|") ? editValue(scalar, edits) : undefined;
}
