import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: "test/helpers/setup.ts",
    // Importing the harness anew for each file would take a fifth of the time. Tests share no state through it.
    isolate: false,
    // The default leaves a core idle, and many tests wait on a child process.
    maxWorkers: availableParallelism() + 1,
    // Generous, since many tests start processes, and speed is the benchmark's business.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
