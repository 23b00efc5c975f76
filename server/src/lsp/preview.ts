import { dirname } from "node:path";
import { URI } from "vscode-uri";
import { textOf } from "../features/render/inputs";
import { findSources, orMessage, preview } from "../features/render/preview";
import { readCaseFile } from "../features/test/file";
import { isCaseFile } from "../features/test/format";
import { starterInstance } from "../kro/render/starter";
import type { FileAnalysis } from "../project/analysis";
import { shownPath } from "../project/files";
import type { Preview, PreviewChoices, PreviewSubject } from "./preview-protocol";
import type { Session } from "./session";

/** Waits for the workspace's files, and never for a cluster. */
async function analysisOf(session: Session, path: string): Promise<FileAnalysis | undefined> {
  const { workspace } = session;
  await workspace.folderOf(path).scan();
  return session.analysisOf(session.uriOf(path)) ?? workspace.analyze(path).result;
}

/** For an RGD, all its instances and cases in the folder. For any other file, those that it holds. */
export async function choicesFor(session: Session, uri: string): Promise<PreviewChoices> {
  const { workspace } = session;
  const path = session.pathOf(uri);
  const { rgds = [], instances = [] } = (await analysisOf(session, path))?.manifests ?? {};
  const cases = isCaseFile(path) ? orMessage(() => readCaseFile(path, textOf(workspace, path))) : undefined;
  if (typeof cases === "string") return { choices: [], starters: [], problem: cases };
  const definers = instances.flatMap(({ definition: { origin } }) => ("path" in origin ? origin.path : []));
  const rgdPaths = new Set(cases ? [cases.rgd] : rgds.length > 0 ? [path] : definers);
  const searched = new Set([path, ...(rgds.length > 0 ? workspace.folderOf(path).files : [])]);
  const analyses = await Promise.all([...rgdPaths].map((each) => analysisOf(session, each)));
  const choices = analyses.flatMap((rgd) =>
    (rgd ? findSources(workspace, rgd, searched) : []).map(({ name, path: file, index }) => ({
      name,
      file: nameOf(session, file),
      subject: { rgd: session.uriOf(rgd?.path ?? path), source: session.uriOf(file), index },
    })),
  );
  const starters = rgds.flatMap((rgd) => {
    const [kind, text] = [rgd.source.gvk?.kind, starterInstance(rgd)];
    return kind && text ? { kind, text } : [];
  });
  if (choices.length + starters.length > 0) return { choices, starters };
  const problem = cases
    ? `There is no ResourceGraphDefinition in ${nameOf(session, cases.rgd)}.`
    : "Open an RGD that names its kind, an instance of one, or a case file, and try again.";
  return { choices, starters, problem };
}

export async function previewOf(session: Session, { rgd, source, index }: PreviewSubject): Promise<Preview> {
  const [path, from] = [session.pathOf(rgd), session.pathOf(source)];
  const { text, rendered } = preview(session.workspace, path, await analysisOf(session, path), { path: from, index });
  // Messages name files from the working directory, which means nothing in an editor.
  const renamed = (said: string, file: string) => said.replaceAll(shownPath(file), () => nameOf(session, file));
  return { text: narrow(rendered ? text : [...new Set([path, from])].reduce(renamed, text)), rendered };
}

/** Folds the comments to fit half a window. No line of a value starts at the margin. */
const narrow = (yaml: string): string =>
  yaml.replace(/^# \S.{58,}$/gm, (line) => line.replace(/(?=.{59})(.{20,58}) /g, "$1\n#   "));

function nameOf(session: Session, path: string): string {
  const uri = URI.parse(session.uriOf(path));
  return uri.scheme === "file" ? shownPath(path, session.folderOf(path) ?? dirname(path)) : uri.path;
}
