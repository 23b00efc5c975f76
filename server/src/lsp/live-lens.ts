import type * as lsp from "vscode-languageserver/node";
import { clusterObjects, type LiveState, liveStateOf, nameOfRgd } from "../api";
import { asTitle, toRange } from "./convert";
import { openFile } from "./ide-files";
import { DIAGNOSE_COMMAND, INSPECT_COMMAND } from "./live-protocol";
import type { Session } from "./session";

/** Milliseconds for which an RGD's state is shown before it is read again. */
const FRESH_FOR = 30_000;

/**
 * Gives a document's lenses with the live state of its RGDs. They never wait: a state is read in the background, and
 * the editor is then told to ask again. It asks only for what is on screen, so nothing is read for any other file.
 */
export function liveLenses(session: Session, refresh: () => void): (uri: string) => lsp.CodeLens[] {
  const { liveStates } = session;
  /** Whether a lens may appear or go when the cluster's status changes. */
  let asked = false;
  session.onInvalidated((extent) => {
    if (extent !== "all" || !asked) return;
    asked = false;
    refresh();
  });

  function stateOf(key: string, read: () => Promise<LiveState | undefined>): LiveState | undefined {
    const known = liveStates.get(key);
    if (known?.fresh) return known.state;
    const entry = { state: known?.state, fresh: true };
    liveStates.set(key, entry);
    void read().then((state) => {
      if (state?.text !== entry.state?.text) refresh();
      entry.state = state;
      setTimeout(expire, FRESH_FOR, key, entry).unref();
    });
    return entry.state;
  }

  /** The old state stays on show while the new one is read. One that nobody asks for again is forgotten. */
  function expire(key: string, entry: { fresh: boolean }): void {
    entry.fresh = false;
    refresh();
    setTimeout(() => liveStates.get(key) === entry && liveStates.delete(key), FRESH_FOR).unref();
  }

  return (uri) => {
    const open = openFile(session, uri);
    const cluster = open && session.clusterFor(session.pathOf(uri));
    asked = true;
    if (!open || cluster?.status().state !== "ready") return [];
    return open.file.manifests.rgds.flatMap(({ source }) => {
      const [name, { gvk, node }] = [nameOfRgd(source), source];
      if (!name || !gvk) return [];
      const key = JSON.stringify([session.destinationOf(uri), name, gvk]);
      const state = stateOf(key, () => liveStateOf(clusterObjects(cluster), name, gvk));
      if (!state) return [];
      const picks = state.offers === "instances" && session.clientCommands.includes(INSPECT_COMMAND);
      const command = picks ? INSPECT_COMMAND : state.offers ? DIAGNOSE_COMMAND : "";
      return {
        range: toRange(open.document, { start: node.start, end: node.start }),
        command: { title: asTitle(state.text), command, arguments: [uri, state.offers === "rgd" ? name : gvk] },
      };
    });
  };
}
