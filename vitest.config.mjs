import { defineConfig } from "vitest/config";

// These need a real API server, a real editor, the recorded corpus or a package registry, so `npm test` leaves them out.
const outside = {
  // The files of these two share their servers, so they take turns.
  apiserver: { fileParallelism: false },
  editor: {
    env: {},
    fileParallelism: false,
    globalSetup: "test/editor/setup.ts",
    expect: { poll: { timeout: 60_000 } },
  },
  corpus: {},
  install: { env: {} },
};

// Loading the product again for each file would take longer than the tests do. The editor's window is kept this way too.
const isolate = false;

// Node reads these certificates as it starts, which can take a fifth of a CLI run. Only downloads need them.
const env = { NODE_EXTRA_CA_CERTS: "" };

export default defineConfig({
  test: {
    // Most tests wait for a process, so no core is kept back.
    maxWorkers: "100%",
    globalSetup: "test/apiserver/setup.ts",
    projects: [
      {
        test: {
          name: "unit",
          include: ["test/**/*.test.ts"],
          exclude: Object.keys(outside).map((name) => `test/${name}/**`),
          testTimeout: 60_000,
          env,
          isolate,
        },
      },
      ...Object.entries(outside).map(([name, options]) => ({
        test: {
          name,
          include: [`test/${name}/**/*.test.ts`],
          testTimeout: process.env.WHOLE_CORPUS ? 1_800_000 : 360_000,
          hookTimeout: 240_000,
          isolate,
          env,
          ...options,
        },
      })),
    ],
  },
});
