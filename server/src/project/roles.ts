import { basename, dirname, join, resolve } from "node:path";
import type { FileRole } from "../kro/read/file";
import { parseYaml } from "../yaml/parse";
import { asText, itemsOf, nodeAt, textAt } from "../yaml/tree";
import { ancestors, entryType, readIfPresent } from "./files";

const KUSTOMIZATIONS = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

export const affectsRoles = (path: string): boolean => [...KUSTOMIZATIONS, "Chart.yaml"].includes(basename(path));

/** Tells a chart's templates and a kustomization's patches by the files around them. */
export class Roles {
  private readonly folders = new Map<string, { readonly isChartTemplates: boolean; readonly patches: Set<string> }>();

  of(path: string): FileRole | undefined {
    for (const directory of ancestors(dirname(path))) {
      const folder = this.folders.get(directory) ?? {
        isChartTemplates:
          basename(directory) === "templates" && entryType(join(directory, "..", "Chart.yaml")) === "file",
        patches: new Set(patchesListedIn(directory)),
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

function patchesListedIn(directory: string): string[] {
  const path = KUSTOMIZATIONS.map((name) => join(directory, name)).find((each) => entryType(each));
  const [root] = path ? parseYaml(readIfPresent(path) ?? "").documents : [];
  return ["patches", "patchesStrategicMerge"]
    .flatMap((key) => itemsOf(nodeAt(root, key)))
    .flatMap((patch) => (asText(patch) ?? textAt(patch, "path"))?.value ?? [])
    .map((name) => resolve(directory, name));
}
