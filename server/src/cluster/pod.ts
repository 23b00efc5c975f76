import { join } from "node:path";
import type { Host } from "../host/host";
import type { Target } from "./target";

/** What a pod's service account is called where a context's name would stand. */
export const IN_CLUSTER = "in-cluster";

const TOKEN = "/var/run/secrets/kubernetes.io/serviceaccount/token";

/** The cluster that this process runs in, if it is in a pod with a service account. */
export function podTarget(host: Host, root = ""): Target | undefined {
  const { KUBERNETES_SERVICE_HOST, KUBERNETES_SERVICE_PORT, POD_NAMESPACE } = host.env;
  if (!KUBERNETES_SERVICE_HOST || !KUBERNETES_SERVICE_PORT || host.files.typeOf(join(root, TOKEN)) !== "file")
    return undefined;
  const config = host.newKubeConfig();
  config.loadFromCluster(root);
  const [cluster, user, context] = [config.getCurrentCluster(), config.getCurrentUser(), config.contexts[0]];
  if (!cluster || !user) return undefined;
  return { cluster, user, namespace: POD_NAMESPACE || context?.namespace?.trim() || "default" };
}
