import { resolve } from "node:path";
import { isWithin, shownPath } from "../../host/paths";
import type { FileAnalysis } from "../../project/analysis";
import { Baseline } from "../../project/baseline";
import { CONFIGURATION_FILE } from "../../project/configuration";
import type { Workspace } from "../../project/workspace";
import { UserError } from "../../text/user-error";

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
    const { typeOf, readText } = this.workspace.host.files;
    const baseline = new Baseline(path, typeOf(path) && readText(path));
    baseline.forget((file) => !typeOf(file) || this.targets.some((target) => isWithin(target, file)));
    this.baselines.set(path, baseline);
    return baseline;
  }

  write(): void {
    for (const [path, baseline] of this.baselines) {
      this.workspace.host.files.write(path, baseline.toText());
      const hint = ` For the editor to honour it, name it under \`baseline\` in ${CONFIGURATION_FILE}.`;
      this.workspace.host.warn(
        `Wrote ${shownPath(path)}.${this.workspace.configuration(path)?.baseline === path ? "" : hint}`,
      );
    }
  }
}
