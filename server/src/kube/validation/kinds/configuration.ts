import { CONFIG_KEY } from "../forms";
import type { Place } from "../place";

export function configMap(object: Place): void {
  const [data, binary] = [object.at("data"), object.at("binaryData")];
  for (const entry of [...data.members, ...binary.members]) entry.keyIs(CONFIG_KEY);
  for (const entry of binary.members) {
    const twin = data.at(String(entry.step));
    if (twin.given) entry.forbid("in `data` as well", twin);
  }
  const size = data.members.reduce((sum, { text = "" }) => sum + text.length, 0);
  if (size > 1024 * 1024) data.refuse("value", "must hold at most 1 MiB");
}

/** By type, the keys that a Secret needs. Any one of an inner list will do. */
const SECRET_KEYS = new Map([
  ["kubernetes.io/tls", [["tls.crt"], ["tls.key"]]],
  ["kubernetes.io/basic-auth", [["username", "password"]]],
  ["kubernetes.io/ssh-auth", [["ssh-privatekey"]]],
  ["kubernetes.io/dockercfg", [[".dockercfg"]]],
  ["kubernetes.io/dockerconfigjson", [[".dockerconfigjson"]]],
]);

export function secret(object: Place): void {
  const maps = [object.at("data"), object.at("stringData")];
  const type = object.at("type");
  for (const entry of maps.flatMap(({ members }) => members)) entry.keyIs(CONFIG_KEY);
  for (const keys of SECRET_KEYS.get(type.text ?? "") ?? []) {
    if (keys.every((key) => maps.every((map) => map.at(key).value === undefined))) {
      type.conflict(`calls for the key \`${keys.join("` or `")}\` in \`data\` or \`stringData\``, ...maps);
    }
  }
  const account = object.at("metadata", "annotations", "kubernetes.io/service-account.name");
  if (type.text === "kubernetes.io/service-account-token" && account.empty)
    type.conflict(`calls for the annotation \`${account.step}\``, account);
}
