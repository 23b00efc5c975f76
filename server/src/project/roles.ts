import { basename, dirname, join, resolve } from "node:path";
import type { Files } from "../host/host";
import { ancestors } from "../host/paths";
import type { FileRole } from "../kro/read/file";
import { parseYaml } from "../yaml/parse";
import { asText, itemsOf, nodeAt, textAt } from "../yaml/tree";

const KUSTOMIZATIONS = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

export const affectsRoles = (path: string): boolean => [...KUSTOMIZATIONS, "Chart.yaml"].includes(basename(path));

/** Tells a chart's templates and a kustomization's patches by the files around them. */
export class Roles {
  private readonly folders = new Map<string, { readonly isChartTemplates: boolean; readonly patches: Set<string> }>();

  constructor(private readonly files: Files) {}

  of(path: string): FileRole | undefined {
    for (const directory of ancestors(dirname(path))) {
      const folder = this.folders.get(directory) ?? {
        isChartTemplates:
          basename(directory) === "templates" && this.files.typeOf(join(directory, "..", "Chart.yaml")) === "file",
        patches: new Set(patchesListedIn(this.files, directory)),
      };
      this.folders.set(directory, folder);
      if (folder.isChartTemplates) return "helm-template";
      if (folder.patches.has(path)) return "patch";
    }
    return undefined;
  }

  clear(): void {
    this.folders.clear();
  }
}

function patchesListedIn(files: Files, directory: string): string[] {
  const path = KUSTOMIZATIONS.map((name) => join(directory, name)).find((each) => files.typeOf(each));
  const [root] = path ? parseYaml(files.readIfPresent(path) ?? "").documents : [];
  return ["patches", "patchesStrategicMerge"]
    .flatMap((key) => itemsOf(nodeAt(root, key)))
    .flatMap((patch) => (asText(patch) ?? textAt(patch, "path"))?.value ?? [])
    .map((name) => resolve(directory, name));
}
