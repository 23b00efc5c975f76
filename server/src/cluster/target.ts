import { basename, resolve } from "node:path";
import type { Cluster, User } from "@kubernetes/client-node";
import * as v from "valibot";
import { codeOf, Failure } from "../host/errors";
import { type Entry, type Kubeconfig, parseShape } from "./kubeconfig";

export interface ExecConfig {
  readonly apiVersion: string;
  readonly command: string;
  readonly args: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  readonly directory: string;
  readonly installHint: string;
  readonly interactiveMode: "Never" | "IfAvailable" | "Always";
  /** The cluster as the plugin is told of it, if it asked. */
  readonly cluster?: unknown;
}

/** What a context points at. The files that it names are read in, so that a change to one makes another target. */
export interface Target {
  readonly cluster: Cluster;
  /** Never with an `exec` or an OIDC provider, which the library would run with no deadline. */
  readonly user: User;
  readonly exec?: ExecConfig;
  /** Headers. The library knows only the user's name, and not groups, the uid or extras. */
  readonly impersonation?: Readonly<Record<string, string | string[]>>;
  /** What to do when the server refuses the credentials. */
  readonly renewal?: string;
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
    // kubectl chooses the scheme before it has read any certificate, and so always takes http.
    v.transform((server) => (server.includes("://") ? server : `http://${server}`)),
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
  installHint: text,
  interactiveMode: v.nullish(v.picklist(["Never", "IfAvailable", "Always"]), "IfAvailable"),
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

export const toBase64 = (plain: string): string => Buffer.from(plain).toString("base64");

/** The base64 of `KEY-data`, or else of the file at `KEY`. */
function dataOf<Key extends string>(entry: Entry, fields: Record<Key | `${Key}-data`, string>, key: Key) {
  return fields[`${key}-data`] || toBase64(readNamedFile(entry, fields, key) ?? "") || undefined;
}

function clusterOf(entry: Entry, fields: ClusterFields): Cluster {
  return {
    name: entry.name,
    server: fields.server.replace(/\/+$/, ""),
    caData: dataOf(entry, fields, "certificate-authority"),
    tlsServerName: fields["tls-server-name"] || undefined,
    skipTLSVerify: fields["insecure-skip-tls-verify"],
    proxyUrl: fields["proxy-url"] || undefined,
  };
}

function clusterInfo(cluster: Cluster, { extensions }: ClusterFields): unknown {
  return {
    server: cluster.server,
    "certificate-authority-data": cluster.caData,
    "tls-server-name": cluster.tlsServerName,
    "insecure-skip-tls-verify": cluster.skipTLSVerify,
    "proxy-url": cluster.proxyUrl,
    config: extensions.find(({ name }) => name === "client.authentication.k8s.io/exec")?.extension,
  };
}

function tokenOf(entry: Entry, fields: UserFields): string | undefined {
  const provider = fields["auth-provider"];
  if (provider && provider.name !== "oidc") {
    throw new Failure("other", `The auth-provider "${provider.name}" is not supported; use an exec plugin.`);
  }
  const isFileLost =
    fields.token && entry.files.readIfPresent(resolve(entry.directory, fields.tokenFile)) === undefined;
  const fromFile = isFileLost ? undefined : readNamedFile(entry, fields, "tokenFile")?.trim();
  return fromFile || fields.token || provider?.config["id-token"] || undefined;
}

function impersonationOf(fields: UserFields): Target["impersonation"] {
  const headers: [string, string | string[]][] = [
    ["impersonate-user", fields.as],
    ["impersonate-uid", fields["as-uid"]],
    ["impersonate-group", fields["as-groups"]],
    ...Object.entries(fields["as-user-extra"]).map(([key, values]): [string, string[]] => [
      `impersonate-extra-${encodeURIComponent(key)}`,
      values,
    ]),
  ];
  return Object.fromEntries(headers.filter(([, value]) => value.length > 0));
}

function execOf({ directory }: Entry, exec: v.InferOutput<typeof ExecBody>, cluster: unknown): ExecConfig {
  return {
    ...exec,
    command: basename(exec.command) === exec.command ? exec.command : resolve(directory, exec.command),
    env: Object.fromEntries(exec.env.map(({ name, value }) => [name, value])),
    directory,
    cluster: exec.provideClusterInfo ? cluster : undefined,
  };
}

/** Renewing it here could use up the refresh token that kubectl keeps in the file. */
const OIDC_RENEWAL = "Run any kubectl command once, which renews the OIDC token in the kubeconfig.";

function signInOf(entry: Entry, fields: UserFields, cluster: unknown): Pick<Target, "user" | "exec" | "renewal"> {
  const user = {
    name: entry.name,
    token: tokenOf(entry, fields),
    username: fields.username,
    password: fields.password,
    certData: dataOf(entry, fields, "client-certificate"),
    keyData: dataOf(entry, fields, "client-key"),
  };
  const hasOwn = user.token || user.username || user.certData;
  if (fields["auth-provider"] && !hasOwn && !fields.exec)
    throw new Failure("unauthorized", `The kubeconfig's user "${entry.name}" has no \`id-token\`. ${OIDC_RENEWAL}`);
  return {
    user,
    exec: fields.exec && !hasOwn ? execOf(entry, fields.exec, cluster) : undefined,
    renewal: fields["auth-provider"] ? OIDC_RENEWAL : undefined,
  };
}

/** Throws a `Failure` when the context cannot be used. */
export function targetOf(kubeconfig: Kubeconfig, name: string): Target {
  const { body } = find(kubeconfig.contexts, "context", name);
  const context = parseShape(ContextBody, body, `The kubeconfig's context "${name}"`);
  const entry = find(kubeconfig.clusters, "cluster", context.cluster);
  const fields = parseShape(ClusterBody, entry.body, `The kubeconfig's cluster "${entry.name}"`);
  const cluster = clusterOf(entry, fields);
  const anonymous = { cluster, user: { name: context.user }, namespace: context.namespace || "default" };
  const isSecure = cluster.server.startsWith("https:");
  const user =
    isSecure && context.user ? find(kubeconfig.users, "user", context.user) : kubeconfig.users.get(context.user);
  if (!user) return anonymous;
  const given = parseShape(UserBody, user.body, `The kubeconfig's user "${user.name}"`);
  // Like kubectl, send no credentials without TLS.
  const signIn = isSecure && signInOf(user, given, clusterInfo(cluster, fields));
  return { ...anonymous, ...signIn, impersonation: impersonationOf(given) };
}
