import { defineConfig } from "vitest/config";

/** For `npm run test:packages`. The Wine rig may have to be set up within a test, and the last hook deletes many installs. */
export default defineConfig({
  test: { include: ["test/package/built.check.ts"], testTimeout: 1_200_000, hookTimeout: 120_000 },
});
