import { namedBy, templatesOf, type Written } from "../../kro/model/written";
import { surelyDiffer } from "../../kube/validation/unknown";
import { code } from "../../text/words";
import { headOf, isText } from "../../yaml/tree";
import type { Rule } from "../rule";
import { nameAdvice } from "./shared/names";
import { containersOf, podsOf } from "./shared/pods";

const SECTIONS = ["data", "stringData", "binaryData"];

export const missingKey: Rule = {
  id: "sibling/missing-key",
  severity: "warning",
  summary: "A Pod reads a key that the ConfigMap or Secret of its graph does not have.",
  check: {
    *graph(graph) {
      for (const kind of ["ConfigMap", "Secret"] as const) {
        const holders = templatesOf(graph, kind).filter(({ resource }) => resource.gvk?.group === "");
        if (holders.length === 0) continue;
        for (const { reference, name, key } of podsOf(graph).flatMap((pod) => readsIn(pod, kind))) {
          const optional = reference.at("optional");
          if (!isText(key.node) || !(optional.absent || optional.text === "false")) continue;
          const targets = namedBy(name, holders);
          const [target] = targets;
          const keys = [...new Set(targets.flatMap(keysOf))];
          if (!target?.node || !keys.every((each) => surelyDiffer(each, key.text)) || targets.some(mayGainKeys))
            continue;
          const { hint, fixes } = nameAdvice(key, keys, "keys");
          const id = code(target.resource.id);
          yield {
            range: headOf(key.node),
            message: `The ${kind} ${id} has no key ${code(key.node.value)}, so the Pod will never start.${hint}`,
            related: [{ range: headOf(target.node), message: `${id} is written here.` }],
            fixes,
          };
        }
      }
    },
  },
};

function readsIn(pod: Written, kind: "ConfigMap" | "Secret") {
  const source = kind === "Secret" ? "secret" : "configMap";
  const variables = containersOf(pod)
    .flatMap((container) => container.at("env").items)
    .map((variable) => variable.at("valueFrom", `${source}KeyRef`))
    .filter(({ node }) => node)
    .map((reference) => ({ reference, name: reference.at("name"), key: reference.at("key") }));
  const files = pod
    .at("spec", "volumes")
    .items.flatMap((volume) => [volume, ...volume.at("projected", "sources").items])
    .map((volume) => volume.at(source))
    .flatMap((reference) => {
      const name = reference.at(reference.keys.includes("secretName") ? "secretName" : "name");
      return reference.at("items").items.map((item) => ({ reference, name, key: item.at("key") }));
    });
  return [...variables, ...files];
}

const keysOf = (holder: Written): string[] => SECTIONS.flatMap((section) => holder.at(section).keys);

/** The labels and annotations that ask a controller to fill an object in. */
const FILLED = /inject|generat|replicat|reflect|service-account/;

/** An object with no keys at all is there for something else to fill. */
const mayGainKeys = (holder: Written): boolean =>
  keysOf(holder).length === 0 ||
  SECTIONS.some((section) => holder.at(section).open) ||
  ["labels", "annotations"].some((section) => holder.at("metadata", section).keys.some((key) => FILLED.test(key)));
