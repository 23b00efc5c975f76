import type { PlainCall } from "../../values/frame";
import type { Member, Value } from "../../values/types";
import { fieldOf, objectOf, plain, stringOf } from "../../values/values";
import { OBSERVED } from "../factories";
import { camelCase } from "../versions";
import { makeResource } from "./resources";

const NAMESPACE = "typekro-singletons";
const LONGEST_STEM = 45;

/** `singleton(composition, { id })` and `singleton.use(composition, id)` read one shared instance as an `externalRef`. */
export function useSingleton(call: PlainCall): Value | undefined {
  const [composition, second, namespace] = call.args.map(({ value }) => value);
  if (composition?.kind !== "composition" || !call.frame.run || namespace) return undefined;
  const { definition } = composition;
  const text = (key: string, fallback?: string) => {
    const value = fieldOf(definition, key);
    return value ? stringOf(value) : definition.kind === "object" && !definition.identity.open ? fallback : undefined;
  };
  const [version, group, kind, name] = [
    text("apiVersion", "v1alpha1"),
    text("group", "kro.run"),
    text("kind"),
    text("name"),
  ];
  const id = stringOf(second) ?? stringOf(fieldOf(second, "id"));
  if (!version || !group || !kind || !name || !id) return undefined;
  const apiVersion = version.includes("/") ? version : `${group}/${version}`;
  const fields = {
    id: idOf(`${apiVersion}/${kind}:${name}#${id}`),
    apiVersion,
    kind,
    name: nameOf(id),
    namespace: NAMESPACE,
  };
  const node = call.node.expression;
  const config = Object.entries(fields).map(([key, value]): Member => [key, { value: plain(value), node }]);
  return makeResource(OBSERVED, { ...call, args: [{ value: objectOf(config, call.frame.conditions), node }] });
}

const nameOf = (id: string): string =>
  id
    .replace(/([a-z\d])([A-Z])/g, "$1-$2")
    .replace(/[^a-z\d]+/gi, "-")
    .replace(/^-|-$/g, "")
    .toLowerCase();

function idOf(key: string): string {
  const hash = key.split("").reduce((sum, char) => (sum * 31 + char.charCodeAt(0)) >>> 0, 0);
  const stem = key
    .replace(/[^a-z\d]+/gi, "-")
    .slice(0, LONGEST_STEM)
    .replace(/-$/, "");
  return camelCase(`singleton-${stem}-${hash.toString(36).padStart(7, "0")}`);
}
