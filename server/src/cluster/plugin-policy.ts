import { join } from "node:path";
import * as v from "valibot";
import { Failure } from "../host/errors";
import { findProgram } from "../host/find-program";
import type { Host } from "../host/host";
import { readValues } from "../yaml/values";
import { homeOf, parseShape } from "./kubeconfig";

const text = v.nullish(v.string(), "");
const Kuberc = v.nullish(
  v.object({
    credentialPluginPolicy: v.nullish(v.picklist(["", "AllowAll", "DenyAll", "Allowlist"]), ""),
    // kubectl 1.35 calls the command `name`.
    credentialPluginAllowlist: v.nullish(v.array(v.object({ command: text, name: text }))),
  }),
  {},
);

function kubercPath(host: Host): string | undefined {
  const { KUBERC, KUBECTL_KUBERC } = host.env;
  if (KUBERC === "off" || KUBECTL_KUBERC?.toLowerCase() === "false") return undefined;
  if (KUBERC) return KUBERC;
  const home = homeOf(host);
  const path = home && join(home, ".kube", "kuberc");
  return path && host.files.typeOf(path) ? path : undefined;
}

/** Throws a `Failure` unless the user's kuberc lets `program` run. A policy that cannot be read allows nothing. */
export function requireAllowed(host: Host, program: string): void {
  const path = kubercPath(host);
  if (!path) return;
  const subject = `The kuberc ${path}`;
  const source = host.files.readIfPresent(path);
  const documents = source === undefined ? undefined : readValues(source, "text").documents;
  if (!documents) throw new Failure("other", `${subject} cannot be read as YAML, so no credential plugin is run.`);
  for (const document of documents) {
    const { credentialPluginPolicy: policy, credentialPluginAllowlist: list } = parseShape(Kuberc, document, subject);
    if (list && policy !== "Allowlist")
      throw new Failure("other", `${subject} has an allowlist, but its \`credentialPluginPolicy\` is not Allowlist.`);
    const isListed = list?.some(({ command, name }) => findProgram(host, command || name) === program);
    if (policy === "DenyAll" || (policy === "Allowlist" && !isListed))
      throw new Failure("other", `${subject} does not allow the credential plugin ${program}.`);
  }
}
