/** Runs before each Windows suite. The rig's first set-up takes minutes, which must not count against a hook's time. */
import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const setUp = () => promisify(execFile)(process.execPath, [fileURLToPath(new URL("setup.mjs", import.meta.url))]);
// This file is run afresh each time, but its worker lasts.
globalThis.wineRigSetUp ??= setUp();
await globalThis.wineRigSetUp;
