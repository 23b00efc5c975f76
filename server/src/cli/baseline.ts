import { resolve } from "node:path";
import type { FileAnalysis } from "../project/analysis";
import { Baseline } from "../project/baseline";
import { CONFIGURATION_FILE } from "../project/configuration";
import { entryType, isWithin, readText, shownPath, UserError, writeText } from "../project/files";
import type { Workspace } from "../project/project";
import { warn } from "./terminal";

/** Records the findings of a run in each file's baseline. What lies outside the run's paths stays as it was. */
export class BaselineUpdate {
  private readonly baselines = new Map<string, Baseline>();

  constructor(
    private readonly workspace: Workspace,
    private readonly given: string | undefined,
    private readonly targets: readonly string[],
  ) {
    if (given !== undefined) this.open(resolve(given));
  }

  /** Gives the analysis as it will be from now on. */
  record(analysis: FileAnalysis): FileAnalysis {
    const path = this.given === undefined ? this.workspace.configuration(analysis.path)?.baseline : resolve(this.given);
    if (!path)
      throw new UserError(`--update-baseline needs --baseline FILE, or \`baseline\` in ${CONFIGURATION_FILE}.`);
    const baseline = this.baselines.get(path) ?? this.open(path);
    baseline.record(analysis);
    return baseline.hide(analysis);
  }

  private open(path: string): Baseline {
    const baseline = new Baseline(path, entryType(path) && readText(path));
    baseline.forget((file) => !entryType(file) || this.targets.some((target) => isWithin(target, file)));
    this.baselines.set(path, baseline);
    return baseline;
  }

  write(): void {
    for (const [path, baseline] of this.baselines) {
      writeText(path, baseline.toText());
      const hint = ` For the editor to honour it, name it under \`baseline\` in ${CONFIGURATION_FILE}.`;
      warn(`Wrote ${shownPath(path)}.${this.workspace.configuration(path)?.baseline === path ? "" : hint}`);
    }
  }
}
