import { defineConfig } from "vitest/config";
import { LongestFirst } from "./test/support/order.js";

/** Suites that run the source in their own process. */
const source = { testTimeout: 60_000, hookTimeout: 60_000, expect: { poll: { timeout: 10_000, interval: 5 } } };

/** Suites that start real programs, against the built product. */
const real = {
  globalSetup: ["test/support/build.ts"],
  testTimeout: 180_000,
  hookTimeout: 180_000,
  expect: { poll: { timeout: 40_000, interval: 25 } },
};

// The ending of a test file's name says what it needs.
const projects = [
  {
    ...source,
    name: "unit",
    include: ["test/**/*.test.ts"],
    exclude: ["test/**/*.{mocked,process,linux,mcp,windows,soak}.test.ts"],
    // The files share their modules. Loading the source again for each would take longer than the tests.
    isolate: false,
  },
  { ...source, name: "mocked", include: ["test/**/*.mocked.test.ts"] },
  { ...real, name: "process", include: ["test/**/*.process.test.ts"] },
  { ...real, name: "linux", include: ["test/**/*.linux.test.ts"] },
  { ...real, name: "mcp", include: ["test/**/*.mcp.test.ts"], hookTimeout: 600_000 },
  {
    ...real,
    name: "windows",
    include: ["test/**/*.windows.test.ts"],
    setupFiles: ["test/support/wine/ready.ts"],
    hookTimeout: 300_000,
  },
  // Alone, after all others.
  { ...real, name: "soak", include: ["test/**/*.soak.test.ts"], sequence: { groupOrder: 1 } },
];

/** `npm test` names the projects that it could not set up. */
const skipped = [
  ...(process.env.SKIP_PROJECTS ?? "").split(","),
  ...(process.platform === "linux" ? [] : ["linux", "mcp", "soak"]),
];

export default defineConfig({
  test: {
    // Files mostly wait, each on a private desktop. On Windows itself they share the one desktop.
    maxWorkers: process.platform === "win32" ? 1 : 4,
    sequence: { sequencer: LongestFirst },
    projects: projects.map((test) => ({ test: skipped.includes(test.name) ? { ...test, include: [] } : test })),
  },
});
