/** Runs before each unit file. Those share their modules, so one that mocks any gets new ones, and leaves none behind. */
import { readFileSync } from "node:fs";
import { afterAll, expect, vi } from "vitest";

if (/^vi\.mock\(/m.test(readFileSync(expect.getState().testPath, "utf8"))) {
  vi.resetModules();
  afterAll(() => void vi.resetModules());
}
