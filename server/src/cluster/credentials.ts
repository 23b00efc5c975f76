import type { Host } from "../host/host";
import type { Request } from "../host/http";
import type { PluginCredentials } from "./exec-plugin";
import type { Target } from "./target";

export type Signed = Pick<Request, "headers" | "auth" | "tls">;

/** The headers and TLS options that a target's requests carry, as `@kubernetes/client-node` makes them. */
export async function sign(host: Host, target: Target, fromPlugin?: PluginCredentials): Promise<Signed> {
  const config = host.newKubeConfig();
  const { cluster, user, impersonation } = target;
  config.loadFromClusterAndUser(
    // The library refuses http unless verification is off. Its agent is not used, so it gets no proxy.
    { ...cluster, proxyUrl: undefined, skipTLSVerify: cluster.skipTLSVerify || cluster.server.startsWith("http:") },
    { ...user, ...fromPlugin },
  );
  const options: Signed["tls"] & { headers?: Record<string, string>; auth?: string } = {};
  await config.applyToHTTPSOptions(options);
  const { headers, auth, ca, cert, key, servername } = options;
  return {
    headers: { ...impersonation, ...headers },
    auth,
    tls: { ca, cert, key, servername, rejectUnauthorized: !cluster.skipTLSVerify },
  };
}
