import { isSet } from "../../kro/model/shape-faults";
import { unsafeFix } from "../../text/finding";
import { code } from "../../text/words";
import { addEntry, scalarText } from "../../yaml/edits";
import { asMapping, headOf, nodeAt, pathText } from "../../yaml/tree";
import type { Report, Rule } from "../rule";
import { type Refused, refusedFor, reportOf } from "./shared/refusals";

export const missingField: Rule = {
  id: "runtime/missing-field",
  severity: "warning",
  summary: "A template lacks its name, or a field that its kind requires.",
  check: {
    resource: (graph) =>
      refusedFor(graph, "missing").flatMap((refused) => {
        const { path, message } = refused.refusal;
        // A Graph's node without a name is an error of its own.
        if (path.join() === "metadata") return graph.spec ? missingName(refused) : [];
        const holder = path.length > 0 ? code(pathText(path)) : "The template";
        return {
          ...reportOf(refused),
          message: `${holder} ${message}, so the API server will refuse this ${refused.resource.gvk?.kind}.`,
        };
      }),
  },
};

function missingName({ resource, body }: Refused): Report[] {
  const metadata = asMapping(nodeAt(body, "metadata"));
  // kro itself refuses a collection whose iterators are not in its name.
  if (!metadata || resource.collection) return [];
  const note = isSet(metadata, "generateName") ? ", which ignores `generateName`" : "";
  const name = scalarText(`\${schema.metadata.name}`, metadata.flow);
  return [
    {
      range: headOf(metadata),
      message: `${code(resource.id)} has no \`metadata.name\`, so no instance can create it: kro uses server-side apply${note}.`,
      fixes: unsafeFix(
        "Name it after the instance",
        metadata.entries.has("name") ? undefined : addEntry(metadata, "name", name),
      ),
    },
  ];
}
