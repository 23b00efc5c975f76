import { basename, resolve } from "node:path";
import * as v from "valibot";
import { codeOf, Failure } from "../host/errors";
import { type Entry, type Kubeconfig, parseShape } from "./kubeconfig";

/** Everything that tells one cluster from another, and so the key of what is cached about it. */
export interface ClusterIdentity {
  readonly name: string;
  readonly server: string;
  readonly ca?: string;
  readonly serverName?: string;
  readonly insecure: boolean;
  readonly proxy?: string;
}

export interface ExecConfig {
  readonly apiVersion: string;
  readonly command: string;
  readonly args: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  readonly directory: string;
  /** The cluster as the plugin is told of it, if it asked. */
  readonly cluster?: unknown;
}

export interface Credentials {
  readonly headers: Readonly<Record<string, string | string[]>>;
  readonly cert?: string;
  readonly key?: string;
}

export interface User extends Credentials {
  readonly exec?: ExecConfig;
}

/** What a context points at, with the files that it names read in. */
export interface Target {
  readonly cluster: ClusterIdentity;
  readonly user: User;
  readonly namespace: string;
}

const text = v.nullish(v.string(), "");
const texts = v.nullish(v.array(v.string()), []);
const flag = v.pipe(
  text,
  v.transform((value) => /^(true|yes|on|y)$/i.test(value)),
);

const ContextBody = v.object({ cluster: text, user: text, namespace: text });

const ClusterBody = v.object({
  server: v.pipe(
    v.string(),
    v.transform((server) => (server.includes("://") ? server : `https://${server}`)),
    v.regex(/^https?:/),
    v.url(),
  ),
  "certificate-authority": text,
  "certificate-authority-data": text,
  "tls-server-name": text,
  "insecure-skip-tls-verify": flag,
  "proxy-url": text,
  extensions: v.nullish(v.array(v.object({ name: text, extension: v.optional(v.unknown()) })), []),
});

const ExecBody = v.object({
  apiVersion: v.string(),
  command: v.pipe(v.string(), v.nonEmpty()),
  args: texts,
  env: v.nullish(v.array(v.object({ name: v.string(), value: text })), []),
  provideClusterInfo: flag,
});

const UserBody = v.object({
  token: text,
  tokenFile: text,
  username: text,
  password: text,
  "client-certificate": text,
  "client-certificate-data": text,
  "client-key": text,
  "client-key-data": text,
  "auth-provider": v.nullish(v.object({ name: text, config: v.nullish(v.object({ "id-token": text }), {}) })),
  exec: v.nullish(ExecBody),
  as: text,
  "as-uid": text,
  "as-groups": texts,
  "as-user-extra": v.nullish(v.record(v.string(), texts), {}),
});

type ClusterFields = v.InferOutput<typeof ClusterBody>;
type UserFields = v.InferOutput<typeof UserBody>;

function find(entries: ReadonlyMap<string, Entry>, what: string, name: string): Entry {
  const entry = entries.get(name);
  if (!entry) throw new Failure("other", `The kubeconfig has no ${what} named "${name}".`);
  return entry;
}

/** The error names the key and not the path, because people paste the credential itself there by mistake. */
function readNamedFile<Key extends string>(entry: Entry, fields: Record<Key, string>, key: Key): string | undefined {
  try {
    return fields[key] ? entry.files.readText(resolve(entry.directory, fields[key])) : undefined;
  } catch (error) {
    throw new Failure(
      "other",
      `The \`${key}\` of "${entry.name}" in the kubeconfig cannot be read (${codeOf(error)}).`,
    );
  }
}

const fromBase64 = (base64: string): string | undefined => Buffer.from(base64, "base64").toString() || undefined;
const toBase64 = (plain: string): string => Buffer.from(plain).toString("base64");

function identityOf(entry: Entry, fields: ClusterFields): ClusterIdentity {
  return {
    name: entry.name,
    server: fields.server.replace(/\/+$/, ""),
    ca: fromBase64(fields["certificate-authority-data"]) ?? readNamedFile(entry, fields, "certificate-authority"),
    serverName: fields["tls-server-name"] || undefined,
    insecure: fields["insecure-skip-tls-verify"],
    proxy: fields["proxy-url"] || undefined,
  };
}

function clusterInfo(cluster: ClusterIdentity, { extensions }: ClusterFields): unknown {
  return {
    server: cluster.server,
    "certificate-authority-data": cluster.ca && toBase64(cluster.ca),
    "tls-server-name": cluster.serverName,
    "insecure-skip-tls-verify": cluster.insecure,
    "proxy-url": cluster.proxy,
    config: extensions.find(({ name }) => name === "client.authentication.k8s.io/exec")?.extension,
  };
}

function authorizationOf(entry: Entry, fields: UserFields): string | undefined {
  const provider = fields["auth-provider"];
  if (provider && provider.name !== "oidc") {
    throw new Failure("other", `The auth-provider "${provider.name}" is not supported; use an exec plugin.`);
  }
  // An OIDC token is never renewed here: that can use up the refresh token that kubectl keeps in the file.
  const token = readNamedFile(entry, fields, "tokenFile")?.trim() || fields.token || provider?.config["id-token"];
  if (token) return `Bearer ${token}`;
  return fields.username ? `Basic ${toBase64(`${fields.username}:${fields.password}`)}` : undefined;
}

function impersonationOf(fields: UserFields): [string, string | string[]][] {
  return [
    ["impersonate-user", fields.as],
    ["impersonate-uid", fields["as-uid"]],
    ["impersonate-group", fields["as-groups"]],
    ...Object.entries(fields["as-user-extra"]).map(([key, values]): [string, string[]] => [
      `impersonate-extra-${encodeURIComponent(key)}`,
      values,
    ]),
  ];
}

function execOf({ directory }: Entry, exec: v.InferOutput<typeof ExecBody>, cluster: unknown): ExecConfig {
  return {
    apiVersion: exec.apiVersion,
    command: basename(exec.command) === exec.command ? exec.command : resolve(directory, exec.command),
    args: exec.args,
    env: Object.fromEntries(exec.env.map(({ name, value }) => [name, value])),
    directory,
    cluster: exec.provideClusterInfo ? cluster : undefined,
  };
}

function userOf(entry: Entry, cluster: unknown): User {
  const fields = parseShape(UserBody, entry.body, `The kubeconfig's user "${entry.name}"`);
  const authorization = authorizationOf(entry, fields);
  const cert = fromBase64(fields["client-certificate-data"]) ?? readNamedFile(entry, fields, "client-certificate");
  const key = fromBase64(fields["client-key-data"]) ?? readNamedFile(entry, fields, "client-key");
  const headers = Object.fromEntries(impersonationOf(fields).filter(([, value]) => value.length > 0));
  if (authorization) headers.authorization = authorization;
  const exec = fields.exec && !authorization && !cert ? execOf(entry, fields.exec, cluster) : undefined;
  return { headers, cert, key, exec };
}

/** Throws a `Failure` when the context cannot be used. */
export function targetOf(kubeconfig: Kubeconfig, name: string): Target {
  const { body } = find(kubeconfig.contexts, "context", name);
  const context = parseShape(ContextBody, body, `The kubeconfig's context "${name}"`);
  const entry = find(kubeconfig.clusters, "cluster", context.cluster);
  const fields = parseShape(ClusterBody, entry.body, `The kubeconfig's cluster "${entry.name}"`);
  const cluster = identityOf(entry, fields);
  // Like kubectl, send no credentials without TLS.
  const signsIn = context.user && cluster.server.startsWith("https:");
  const user = signsIn
    ? userOf(find(kubeconfig.users, "user", context.user), clusterInfo(cluster, fields))
    : { headers: {} };
  return { cluster, user, namespace: context.namespace || "default" };
}
