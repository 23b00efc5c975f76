import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text as readAll } from "node:stream/consumers";
import { fileURLToPath, pathToFileURL } from "node:url";
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from "vscode-languageserver/node";

const PROBE = fileURLToPath(new URL("probe.cjs", import.meta.url));

/** A bare environment: no kubeconfig, and nothing inherited that slows Node's start. */
const start = (args, cwd, stdout) =>
  spawn(process.execPath, ["--expose-gc", "--require", PROBE, ...args], {
    cwd,
    env: { KUBECONFIG: join(cwd, "none"), HOME: cwd },
    stdio: ["pipe", stdout, "ignore", "ipc", "pipe"],
  });

/** Runs a program to its end. Times are in milliseconds and memory is in MB. */
export async function run(args, cwd) {
  const began = performance.now();
  const child = start(args, cwd, "ignore");
  const [report, [status]] = await Promise.all([readAll(child.stdio[4]), once(child, "exit")]);
  if (status > 1) throw new Error(`${args.join(" ")} ended with status ${status}`);
  return { ...JSON.parse(report), time: performance.now() - began };
}

/** Starts a language server and opens one file. `startup` runs from the spawn to its first diagnostics. */
export async function open({ args, settings }, root, name, text, { word = /note0/, whole = false } = {}) {
  const began = performance.now();
  const child = start(args, root, "pipe");
  const reader = new StreamMessageReader(child.stdout);
  // A server that is stopped in mid-message would leave this timer running for ever.
  reader.partialMessageTimeout = 0;
  const connection = createMessageConnection(reader, new StreamMessageWriter(child.stdin));
  const uri = pathToFileURL(join(root, name)).href;
  let waiting;
  const diagnostics = (wanted = () => true) =>
    new Promise((resolve) => {
      waiting = (list) => wanted(list) && resolve(list);
    });
  /** The other files that have had findings. */
  const others = new Set();
  connection.onNotification("textDocument/publishDiagnostics", (params) =>
    params.uri === uri ? waiting?.(params.diagnostics) : others.add(params.uri),
  );
  connection.onRequest("workspace/configuration", ({ items }) => items.map(({ section }) => settings[section] ?? {}));
  connection.onRequest(() => null);
  connection.listen();
  const rootUri = pathToFileURL(root).href;
  await connection.sendRequest("initialize", {
    processId: null,
    rootUri,
    capabilities: { workspace: { configuration: true } },
  });
  const first = diagnostics();
  connection.sendNotification("initialized", {});
  const languageId = name.endsWith(".ts") ? "typescript" : "yaml";
  connection.sendNotification("textDocument/didOpen", { textDocument: { uri, languageId, version: 1, text } });
  await first;
  const startup = performance.now() - began;

  const positionOf = (offset) => {
    const lines = text.slice(0, offset).split("\n");
    return { line: lines.length - 1, character: lines.at(-1).length };
  };
  const timed = async (work) => {
    const before = performance.now();
    await work();
    return performance.now() - before;
  };
  const { 0: old, index } = word.exec(text);
  const range = { start: positionOf(index), end: positionOf(index + old.length) };
  let version = 1;
  return {
    startup,
    others,
    diagnostics,
    /** Changes `word`, of five characters or more, to a new one, and gives the time until diagnostics come. */
    edit: () =>
      timed(() => {
        const typed = `n${String(++version % 10_000).padStart(old.length - 1, "0")}`;
        const contentChanges = [whole ? { text: text.replace(word, typed) } : { range, text: typed }];
        const next = diagnostics();
        connection.sendNotification("textDocument/didChange", { textDocument: { uri, version }, contentChanges });
        return next;
      }),
    ask: (method, offset) =>
      timed(async () => {
        const answer = await connection.sendRequest(method, { textDocument: { uri }, position: positionOf(offset) });
        if (!answer) throw new Error(`${method} gave nothing`);
      }),
    async usage({ collect = false } = {}) {
      child.send(collect);
      return (await once(child, "message"))[0];
    },
    stop() {
      connection.dispose();
      child.kill();
    },
  };
}
