import { type BreakingChange, breakingChanges } from "../../kro/model/compatibility";
import { instanceKind } from "../../kro/model/instance-kind";
import type { TypedRgd } from "../../kro/model/typed-rgd";
import { propertyOf, type Schema, UNKNOWN_SCHEMA } from "../../kube/schema/schema";
import type { TextEdit } from "../../text/edit";
import { unsafeFix } from "../../text/finding";
import type { Range } from "../../text/range";
import { code } from "../../text/words";
import { addEntry, setValue } from "../../yaml/edits";
import { asMapping, entryAt, headOf, isNull, type Mapping, type Node, nodeAt, pathText, textAt } from "../../yaml/tree";
import type { Rule } from "../rule";
import { partOf } from "../schema/shared/strings";
import { baselinesOf } from "./shared/baselines";

const OVERRIDE = "kro.run/allow-breaking-changes";

export const breakingChange: Rule = {
  id: "compat/breaking-change",
  severity: "error",
  summary: "A schema edit that kro refuses to make to the existing CRD.",
  curedElsewhere: true,
  check: {
    *rgd(rgd, inputs) {
      const { node, gvk, file } = rgd.source;
      if (textAt(node, "metadata", "annotations", OVERRIDE)?.value === "true" || file.damage.length > 0) return;
      for (const { name, schema, gvk: earlier } of baselinesOf(rgd, inputs)) {
        if (!schema || earlier.kind !== gvk?.kind || earlier.group !== gvk.group) continue;
        for (const change of breakingChanges(...comparable(rgd, schema), rgd.release)) {
          yield {
            range: placeOf(rgd, change),
            message:
              `Compared with ${name}, ${code(pathText(change.path))} ${change.message}. ` +
              `kro refuses this update unless the RGD has the annotation \`${OVERRIDE}: "true"\`.`,
            fixes: unsafeFix("Allow breaking changes", allowing(node)),
          };
        }
      }
    },
  },
};

/** Only `spec` and `status`: to what it publishes, the API server adds a `metadata` that the CRD does not have. */
function comparable(rgd: TypedRgd, earlier: Schema): [Schema, Schema] {
  const now = instanceKind(rgd, "")?.schema ?? UNKNOWN_SCHEMA;
  const written = nodeAt(rgd.source.schema, "status");
  const parts = (root: Schema): Schema => ({
    properties: {
      spec: propertyOf(root, "spec") ?? UNKNOWN_SCHEMA,
      status: asWritten(propertyOf(root, "status") ?? UNKNOWN_SCHEMA, written),
    },
  });
  return [parts(earlier), parts(now)];
}

/** A status schema, down to the type of each expression. What kro infers inside a result is not compared. */
function asWritten(schema: Schema, node: Node | undefined): Schema {
  const { type, incomplete, properties = {}, items } = schema;
  if (node && node.kind !== "map" && !isNull(node))
    return { type, incomplete, items: items?.type ? { type: items.type } : undefined };
  const fields = Object.entries(properties).map(([name, field]) => [name, asWritten(field, nodeAt(node, name))]);
  return { type, incomplete, properties: Object.fromEntries(fields) };
}

function placeOf({ source, simpleSchema }: TypedRgd, { path, schemas, marker }: BreakingChange): Range {
  const declaration = schemas.map((schema) => simpleSchema.declarations.get(schema)).findLast(Boolean);
  const written = declaration?.markers.findLast((each) => each.marker.key.text === marker);
  if (written) return partOf(written.scalar, written.marker);
  return (declaration?.entry ?? entryAt(source.schema, ...path))?.key ?? headOf(source.schema ?? source.node);
}

function allowing(rgd: Mapping): TextEdit[] | undefined {
  const metadata = asMapping(nodeAt(rgd, "metadata"));
  const annotations = nodeAt(metadata, "annotations");
  if (!annotations) return metadata && addEntry(metadata, "annotations", `{ ${OVERRIDE}: "true" }`);
  const existing = nodeAt(annotations, OVERRIDE);
  if (existing) return existing.kind === "scalar" ? setValue(existing, "true") : undefined;
  return annotations.kind === "map" ? addEntry(annotations, OVERRIDE, '"true"') : undefined;
}
