import { GATES } from "../kro/releases";
import { readValues } from "../yaml/values";

/** How a file installs kro, as far as it says. */
export interface Installation {
  readonly versions: readonly string[];
  readonly gates: readonly string[];
}

const VERSION = String.raw`v?(\d+\.\d+\.\d+)`;
/** The controller's image, the chart, or a release's manifests. */
const ADDRESS = new RegExp(String.raw`\bkro/(?:kro:|controller:|charts/kro:|releases/download/)${VERSION}`, "g");
const EXACT = new RegExp(`^${VERSION}$`);

/** Reads the forms of Helm, Helmfile, Kustomize, Flux and Argo CD, and plain manifests. */
export function installationIn(text: string): Installation {
  const versions = new Set<string>();
  const gates = new Set<string>();
  const seen = new Set<unknown>();
  const visit = (value: unknown, key: string): void => {
    if (typeof value === "string") {
      for (const [, version = ""] of value.matchAll(ADDRESS)) versions.add(version);
      // A gate is a value of the chart, perhaps in a block of text, or an argument of the controller.
      const setting = `${key}: ${value}`;
      for (const gate of GATES) if (new RegExp(`\\b${gate}\\s*[:=]\\s*true`).test(setting)) gates.add(gate);
    } else if (typeof value === "object" && value && seen.size < seen.add(value).size) {
      const version = chartVersion(value as Record<string, unknown>);
      if (version) versions.add(version);
      for (const [name, each] of Object.entries(value)) visit(each, name);
    }
  };
  if (/\bkro\b/.test(text) || GATES.some((gate) => text.includes(gate))) visit(readValues(text, "text").documents, "");
  return { versions: [...versions], gates: [...gates] };
}

function chartVersion({ chart, name, repo, repository, url, repoURL, ...rest }: Record<string, unknown>) {
  // Without a repository, a chart named kro is the team's own wrapper, with versions of its own.
  const names = [chart, url, repoURL, (repo ?? repository) && name];
  if (!names.some((each) => typeof each === "string" && /(^|\/)kro(\.git)?$/.test(each))) return undefined;
  const ref = Object(rest.ref) as Record<string, unknown>;
  return EXACT.exec(String(rest.version ?? rest.targetRevision ?? ref.tag ?? ref.semver))?.[1];
}
