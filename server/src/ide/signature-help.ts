import { calleesOf, openCall, type Signature, signaturesOf } from "./calls";
import { celBefore, readCel } from "./embedded";
import { slotAt } from "./slot";
import { type IdeFile, subjectAt } from "./subject";

export interface SignatureHelp {
  readonly signatures: readonly Signature[];
  /** The first signature that has room for the argument. */
  readonly active: number;
  readonly argument: number;
}

export function signatureHelp(file: IdeFile, offset: number): SignatureHelp | undefined {
  const { graph } = subjectAt(file, offset) ?? {};
  const slot = graph && slotAt(graph.source.node, offset);
  return signatureHelpAfter(graph && slot && celBefore(graph, slot));
}

export function signatureHelpAfter(before: ReturnType<typeof celBefore>): SignatureHelp | undefined {
  const cel = before && readCel(before.scope, before.text);
  const open = cel && openCall(cel);
  if (!cel || !open) return undefined;
  const signatures = calleesOf(cel, open.call).flatMap(signaturesOf);
  const fitting = signatures.findIndex(({ parameters }) => parameters.length > open.argument);
  return signatures.length > 0 ? { signatures, active: Math.max(fitting, 0), argument: open.argument } : undefined;
}
