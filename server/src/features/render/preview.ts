import { isScript, shownPath } from "../../host/paths";
import { starterInstance } from "../../kro/generate/instance";
import type { TypedRgd } from "../../kro/model/typed-rgd";
import { metadataOf } from "../../kro/render/data";
import { asYaml, comments } from "../../kro/render/output";
import { concealed } from "../../kro/render/secrets";
import { type FileAnalysis, rgdsOf, standalonesOf } from "../../project/analysis";
import type { Workspace } from "../../project/workspace";
import { orMessage, UserError } from "../../text/user-error";
import { analyze } from "../check/file";
import { readCaseFile, scenarioOf } from "../test/file";
import { isCaseFile } from "../test/format";
import { dataOf, type Located, parseWhole } from "./inputs";
import { isInstanceOf, renderScenario, type Scenario } from "./scenario";

/** An instance or a case that an RGD can be previewed with. */
export interface Source {
  readonly path: string;
  /** Among the file's cases, or its instances of the RGD and then its Graphs. */
  readonly index: number;
}

const instancesIn = (workspace: Workspace, path: string): Located[] =>
  workspace.documents.manifests(path).others.map((node) => ({ path, node }));

const ofAny = (rgds: readonly TypedRgd[], objects: readonly Located[]): Located[] =>
  objects.filter(({ node }) => rgds.some((rgd) => isInstanceOf(rgd, node)));

/** Waits for the workspace's files, and never for a cluster. */
async function analysisOf(workspace: Workspace, path: string): Promise<FileAnalysis | undefined> {
  await workspace.folderOf(path).scan();
  const { result, pending } = analyze(workspace, path);
  return pending ? pending.then(() => analysisOf(workspace, path)) : result;
}

/** For an RGD, all its instances and cases in the folder. For any other file, those that it holds. */
export async function previewChoices(workspace: Workspace, path: string, nameOf: (path: string) => string) {
  const analysis = await analysisOf(workspace, path);
  const [rgds, instances] = [rgdsOf(analysis), analysis?.manifests?.instances ?? []];
  const cases = isCaseFile(path)
    ? orMessage(() => readCaseFile(path, workspace.documents.requireText(path)))
    : undefined;
  if (typeof cases === "string") return { choices: [], starters: [], problem: cases };
  const definers = instances.flatMap(({ definition: { origin } }) => ("path" in origin ? origin.path : []));
  const hasOwn = rgds.length + standalonesOf(analysis).length > 0;
  const rgdPaths = new Set(cases ? [cases.rgd] : hasOwn ? [path] : definers);
  const searched = new Set([path, ...(hasOwn ? workspace.folderOf(path).files : [])]);
  const analyses = await Promise.all([...rgdPaths].map((each) => analysisOf(workspace, each)));
  const choices = analyses.flatMap((rgd) =>
    rgd ? findSources(workspace, rgd, searched).map((source) => ({ ...source, rgd: rgd.path })) : [],
  );
  const starters = rgds.flatMap((rgd) => {
    const { gvk } = rgd.source;
    return gvk ? { kind: gvk.kind, text: starterInstance(rgd, gvk).yaml } : [];
  });
  if (choices.length + starters.length > 0) return { choices, starters };
  const problem = cases
    ? `There is no ResourceGraphDefinition or Graph in ${nameOf(cases.rgd)}.`
    : "Open an RGD or a composition that names its kind, an instance of one, a Graph or a case file, and try again.";
  return { choices, starters, problem };
}

/** The cases and instances in `paths` for the RGDs of a file. A file that cannot be read has none. */
export function findSources(workspace: Workspace, rgd: FileAnalysis, paths: Iterable<string>) {
  const rgds = rgdsOf(rgd);
  const kinds = rgds.flatMap(({ source }) => source.gvk?.kind ?? []);
  const namesIn = (path: string): string[] => {
    const text = isScript(path) ? "" : (workspace.documents.text(path) ?? "");
    if (isCaseFile(path)) {
      const file = orMessage(() => readCaseFile(path, text));
      return typeof file !== "string" && file.rgd === rgd.path ? file.cases.map(({ name }) => name) : [];
    }
    const instances = kinds.some((kind) => text.includes(kind)) ? ofAny(rgds, instancesIn(workspace, path)) : [];
    return [
      ...instances.map((each) => String(metadataOf(dataOf(each)).name ?? "unnamed")),
      ...(path === rgd.path ? standalonesOf(rgd).map(({ source }) => source.fullName) : []),
    ];
  };
  return [...paths].sort().flatMap((path) => namesIn(path).map((name, index) => ({ name, path, index })));
}

/** The text of a preview, in which values from observed Secrets are hidden. */
export async function preview(workspace: Workspace, path: string, source: Source) {
  const analysis = await analysisOf(workspace, path);
  const attempt = orMessage(() =>
    renderScenario(path, analysis, scenarioAt(workspace, analysis, source), { placeholders: true }),
  );
  if (typeof attempt === "string") return { text: comments(attempt.split("\n")), rendered: false };
  const { rendering, errors } = attempt;
  return { text: rendering ? asYaml(rendering, concealed) : comments(errors), rendered: rendering !== undefined };
}

export function scenarioAt(
  workspace: Workspace,
  analysis: FileAnalysis | undefined,
  { path, index }: Source,
): Scenario {
  const text = workspace.documents.requireText(path);
  if (isCaseFile(path)) {
    const file = readCaseFile(path, text);
    const testCase = file.cases[index];
    if (!testCase) throw new UserError(`${shownPath(path)} no longer has this case.`);
    return scenarioOf(workspace, file, testCase);
  }
  if (path !== analysis?.path) parseWhole(path, text);
  const objects = instancesIn(workspace, path);
  const instances = ofAny(rgdsOf(analysis), objects);
  const graph = path === analysis?.path ? standalonesOf(analysis)[index - instances.length] : undefined;
  if (graph)
    return { candidates: undefined, graph: graph.source.fullName, origin: "a name of its own", observed: undefined };
  if (index > 0 && index >= instances.length) throw new UserError(`${shownPath(path)} no longer has this instance.`);
  const candidates = instances.length > 0 ? instances.slice(index, index + 1) : objects;
  return { candidates, origin: shownPath(path), observed: undefined };
}
