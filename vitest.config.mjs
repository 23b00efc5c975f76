import { defineConfig } from "vitest/config";

// These need a real API server, a real editor, the recorded corpus or a package registry, so `npm test` leaves them out.
const outside = ["apiserver", "editor", "corpus", "install"];

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: "unit",
          include: ["test/**/*.test.ts"],
          exclude: outside.map((name) => `test/${name}/**`),
          testTimeout: 60_000,
        },
      },
      ...outside.map((name) => ({
        test: {
          name,
          include: [`test/${name}/**/*.test.ts`],
          testTimeout: 240_000,
          hookTimeout: 240_000,
          fileParallelism: false,
        },
      })),
    ],
  },
});
