import { beforeEach, expect, test, vi } from "vitest";
import { Server } from "../../client/src/server";

const world = vi.hoisted(() => ({ broken: false, running: 0, launches: 0 }));

vi.mock("vscode", () => ({
  EventEmitter: class {},
  window: { createOutputChannel: () => ({}) },
  workspace: {
    textDocuments: [],
    onDidOpenTextDocument() {},
    onDidChangeTextDocument() {},
    onDidGrantWorkspaceTrust() {},
  },
}));

// Like the real client, one whose start failed can be neither stopped nor started again.
vi.mock("vscode-languageclient/node", () => ({
  TransportKind: {},
  LanguageClient: class {
    started = false;
    onNotification() {}
    needsStop = () => this.started;
    sendRequest = async () => "answer";
    restart = () => this.stop().then(() => this.start());
    async start() {
      world.launches++;
      if (world.broken) throw new Error("no launch");
      this.started = true;
      world.running++;
    }
    async stop() {
      if (!this.started) throw new Error("not running");
      this.started = false;
      world.running--;
    }
  },
}));

let server;
const ask = () => server.request("kro/status", {});

beforeEach(() => {
  Object.assign(world, { broken: false, running: 0, launches: 0 });
  server = new Server({ subscriptions: [], asAbsolutePath: (path) => path });
});

test("a failed launch is not repeated until Restart, which recovers", async () => {
  world.broken = true;
  await expect(ask()).rejects.toThrow("no launch");
  world.broken = false;
  await expect(ask()).rejects.toThrow("no launch");
  await server.restart();
  expect([await ask(), world.launches, world.running]).toEqual(["answer", 2, 1]);
});

test("after a failed Restart, two at once start one server", async () => {
  await ask();
  world.broken = true;
  await expect(server.restart()).rejects.toThrow("no launch");
  world.broken = false;
  await Promise.all([server.restart(), server.restart()]);
  expect([await ask(), world.running]).toEqual(["answer", 1]);
});

test("the extension deactivates quietly after a failed launch", async () => {
  world.broken = true;
  await expect(ask()).rejects.toThrow("no launch");
  await expect(server.stop()).resolves.toBeUndefined();
});
