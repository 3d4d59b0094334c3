/** Runs before each file whose worker goes on to another, which must find nothing of it. */
import { afterAll, vi } from "vitest";

afterAll(() => {
  vi.unstubAllEnvs().unstubAllGlobals().restoreAllMocks().useRealTimers();
});
