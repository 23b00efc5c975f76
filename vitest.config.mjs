import { defineConfig } from "vitest/config";

// These need a real API server, a real editor, the recorded corpus or a package registry, so `npm test` leaves them out.
const outside = ["apiserver", "editor", "corpus", "install"];

export default defineConfig({
  test: {
    // Most tests wait for a process, so no core is kept back.
    maxWorkers: "100%",
    projects: [
      {
        test: {
          name: "unit",
          include: ["test/**/*.test.ts"],
          exclude: outside.map((name) => `test/${name}/**`),
          testTimeout: 60_000,
          // Loading the product again for each file would take longer than the tests do.
          isolate: false,
        },
      },
      ...outside.map((name) => ({
        test: {
          name,
          include: [`test/${name}/**/*.test.ts`],
          testTimeout: process.env.WHOLE_CORPUS ? 1_800_000 : 240_000,
          hookTimeout: 240_000,
          // A browser and an editor's server keep two cores busy by themselves.
          fileParallelism: name !== "editor",
        },
      })),
    ],
  },
});
