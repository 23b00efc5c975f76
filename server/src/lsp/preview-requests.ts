import { dirname } from "node:path";
import { URI } from "vscode-uri";
import { preview, previewChoices, shownPath } from "../api";
import type { Preview, PreviewChoices, PreviewSubject } from "./preview-protocol";
import { PREVIEW, PREVIEW_CHOICES } from "./preview-protocol";
import type { Session } from "./session";

export function registerPreviewRequests(session: Session): void {
  session.connection.onRequest(PREVIEW_CHOICES, ({ uri }: { uri: string }) => choicesFor(session, uri));
  session.connection.onRequest(PREVIEW, (subject: PreviewSubject) => previewOf(session, subject));
}

export async function choicesFor(session: Session, uri: string): Promise<PreviewChoices> {
  const found = await previewChoices(session.workspace, session.pathOf(uri), (path) => nameOf(session, path));
  const choices = found.choices.map(({ name, rgd, path, index }) => ({
    name,
    file: nameOf(session, path),
    subject: { rgd: session.uriOf(rgd), source: session.uriOf(path), index },
  }));
  return { ...found, choices };
}

async function previewOf(session: Session, { rgd, source, index }: PreviewSubject): Promise<Preview> {
  const [path, from] = [session.pathOf(rgd), session.pathOf(source)];
  const { text, rendered } = await preview(session.workspace, path, { path: from, index });
  // Messages name files from the working directory, which means nothing in an editor.
  const renamed = (said: string, file: string) => said.replaceAll(shownPath(file), () => nameOf(session, file));
  return { text: narrow(rendered ? text : [...new Set([path, from])].reduce(renamed, text)), rendered };
}

/** Folds the comments to fit half a window. No line of a value starts at the margin. */
const narrow = (yaml: string): string =>
  yaml.replace(/^# \S.{58,}$/gm, (line) => line.replace(/(?=.{59})(.{20,58}) /g, "$1\n#   "));

export function nameOf(session: Session, path: string): string {
  const uri = URI.parse(session.uriOf(path));
  return uri.scheme === "file" ? shownPath(path, session.folderOf(path) ?? dirname(path)) : uri.path;
}
