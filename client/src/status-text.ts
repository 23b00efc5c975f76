import type { Status } from "../../server/src/lsp/protocol";

function age(milliseconds: number): string {
  const minutes = Math.floor(milliseconds / 60_000);
  if (minutes < 1) return "just now";
  return minutes < 120 ? `${minutes} min ago` : `${Math.floor(minutes / 60)} h ago`;
}

const WITHOUT = "Kinds are checked against the bundled Kubernetes schemas and the workspace's CRDs.";

/** The cluster's state, as a label for the status bar and as a sentence. */
export function describeStatus(status: Status, now: number): { icon: string; label: string; sentence: string } {
  const { context = "kubeconfig", problem, answeredAt = now } = status;
  // `$(name)` would be drawn as an icon, and a long name such as an ARN would crowd the bar.
  const name = (context.length > 32 ? `…${context.slice(-31)}` : context).replaceAll("$(", "$ (");
  switch (status.state) {
    case "disabled":
      return {
        icon: "circle-slash",
        label: "no cluster",
        sentence: `Cluster access is turned off in the settings. ${WITHOUT}`,
      };
    case "untrusted":
      return {
        icon: "shield",
        label: "no cluster",
        sentence: `No cluster is asked in an untrusted workspace. ${WITHOUT}`,
      };
    case "offline":
      return {
        icon: "debug-disconnect",
        label: "offline",
        sentence: `There is no kubeconfig with a current context. ${WITHOUT}`,
      };
    case "connecting":
      return { icon: "sync~spin", label: name, sentence: `Asking the cluster of context ${context}.` };
    case "unknown":
      return {
        icon: "warning",
        label: `${name}: ${problem?.reason ?? "unknown"}`,
        sentence: `It is not known what the cluster of context ${context} serves. ${problem?.detail ?? ""}`,
      };
    case "ready":
      return {
        icon: "pass",
        label: `${name}, ${age(now - answeredAt)}`,
        sentence:
          `The cluster of context ${context} answered ${age(now - answeredAt)}. ${problem?.detail ?? ""}`.trim(),
      };
  }
}
