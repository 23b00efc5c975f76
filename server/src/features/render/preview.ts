import type { TypedRgd } from "../../kro/model/typed-rgd";
import { metadataOf } from "../../kro/render/data";
import { asYaml, comments } from "../../kro/render/output";
import { concealed } from "../../kro/render/secrets";
import type { FileAnalysis } from "../../project/analysis";
import { isScript, shownPath, UserError } from "../../project/files";
import type { Workspace } from "../../project/project";
import { readCaseFile, scenarioOf } from "../test/file";
import { isCaseFile } from "../test/format";
import { dataOf, type Located, parseWhole, textOf } from "./inputs";
import { isInstanceOf, renderScenario, type Scenario } from "./scenario";

/** An instance or a case that an RGD can be previewed with. */
export interface Source {
  readonly path: string;
  /** Among the file's cases, or its instances of the RGD. */
  readonly index: number;
}

const instancesIn = (workspace: Workspace, path: string): Located[] =>
  workspace.documents.manifests(path).others.map((node) => ({ path, node }));

const ofAny = (rgds: readonly TypedRgd[], objects: readonly Located[]): Located[] =>
  objects.filter(({ node }) => rgds.some((rgd) => isInstanceOf(rgd, node)));

/** The cases and instances in `paths` for the RGDs of a file. A file that cannot be read has none. */
export function findSources(workspace: Workspace, rgd: FileAnalysis, paths: Iterable<string>) {
  const rgds = rgd.manifests?.rgds ?? [];
  const kinds = rgds.flatMap(({ source }) => source.gvk?.kind ?? []);
  const namesIn = (path: string): string[] => {
    const text = isScript(path) ? "" : (workspace.documents.text(path) ?? "");
    if (isCaseFile(path)) {
      const file = orMessage(() => readCaseFile(path, text));
      return typeof file !== "string" && file.rgd === rgd.path ? file.cases.map(({ name }) => name) : [];
    }
    if (!kinds.some((kind) => text.includes(kind))) return [];
    return ofAny(rgds, instancesIn(workspace, path)).map((each) => String(metadataOf(dataOf(each)).name ?? "unnamed"));
  };
  return [...paths].sort().flatMap((path) => namesIn(path).map((name, index) => ({ name, path, index })));
}

export function orMessage<T>(work: () => T): T | string {
  try {
    return work();
  } catch (error) {
    if (error instanceof UserError) return error.message;
    throw error;
  }
}

/** The text of a preview, in which values from observed Secrets are hidden. */
export function preview(workspace: Workspace, path: string, analysis: FileAnalysis | undefined, source: Source) {
  const attempt = orMessage(() => renderScenario(path, analysis, scenarioAt(workspace, analysis, source)));
  if (typeof attempt === "string") return { text: comments(attempt.split("\n")), rendered: false };
  const { rendering, errors } = attempt;
  return { text: rendering ? asYaml(rendering, concealed) : comments(errors), rendered: rendering !== undefined };
}

function scenarioAt(workspace: Workspace, analysis: FileAnalysis | undefined, { path, index }: Source): Scenario {
  const text = textOf(workspace, path);
  if (isCaseFile(path)) {
    const file = readCaseFile(path, text);
    const testCase = file.cases[index];
    if (!testCase) throw new UserError(`${shownPath(path)} no longer has this case.`);
    return scenarioOf(workspace, file, testCase);
  }
  if (path !== analysis?.path) parseWhole(path, text);
  const objects = instancesIn(workspace, path);
  const instances = ofAny(analysis?.manifests?.rgds ?? [], objects);
  if (index > 0 && index >= instances.length) throw new UserError(`${shownPath(path)} no longer has this instance.`);
  const candidates = instances.length > 0 ? instances.slice(index, index + 1) : objects;
  return { candidates, origin: shownPath(path), observed: undefined };
}
