import { signatureText } from "../../ide/calls";
import { complete, completeNewDocument, namesKind } from "../../ide/completion";
import type { Offered } from "../../ide/completion/item";
import { celBeforeInScript, completeInScript, type Script } from "../../ide/composed";
import { prose } from "../../ide/markdown";
import { signatureHelp, signatureHelpAfter } from "../../ide/signature-help";
import type { IdeFile } from "../../ide/subject";
import type { Workspace } from "../../project/workspace";
import type { Range } from "../../text/range";

export interface Typing {
  readonly path: string;
  readonly text: string;
  readonly offset: number;
  readonly isYaml: boolean;
  readonly trigger: string | undefined;
  /** Asked again after a wait, in which the file may change. */
  cursor(): { file: IdeFile; offset: number } | undefined;
  /** Present in a composition or its helper. */
  readonly script?: Script | undefined;
}

export async function completions(workspace: Workspace, typing: Typing): Promise<Offered | undefined> {
  const { path, text, offset, isYaml, trigger, script } = typing;
  if (script) return completeInScript(script, offset, trigger);
  const skeleton = isYaml ? completeNewDocument(text, offset) : undefined;
  if (skeleton) return skeleton;
  const wantsKinds = namesKind(text, offset) && typing.cursor()?.file.manifests.models.length;
  const localKinds = wantsKinds ? await workspace.localKinds(path) : [];
  const cursor = typing.cursor();
  return cursor && complete(cursor.file, cursor.offset, { trigger, localKinds });
}

/** Each signature as text, with where its parameters stand in that. */
export function signatures(file: IdeFile | Script, offset: number) {
  const help = "emitted" in file ? signatureHelpAfter(celBeforeInScript(file, offset)) : signatureHelp(file, offset);
  const described = help?.signatures.map((signature) => {
    let start = signature.opening.length;
    const parameters = signature.parameters.map(({ length }): Range => {
      const range = { start, end: start + length };
      start += length + ", ".length;
      return range;
    });
    return { label: signatureText(signature), markdown: prose(signature.doc), parameters };
  });
  return help && described && { ...help, signatures: described };
}
