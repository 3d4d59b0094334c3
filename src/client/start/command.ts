import { join } from "node:path";
import { DeskError } from "../../../streams/errors.js";
import { PACKAGE_DIR } from "../../base/package.js";
import { resolvePath } from "../../base/paths.js";

/** The folders of npx, pnpm dlx, yarn dlx and bunx, which are emptied without notice. */
const RUNNER_CACHE = /[\\/](_npx|dlx(-\d+)?|xfs-[0-9a-f]+|bunx-\d+-[^\\/]*)[\\/]/;

/** Node and one of our programs, by paths that hold in any environment and will still be there tomorrow. */
export function lastingCommand(program: string, packageDir: string = PACKAGE_DIR): [string, string] {
  const command: [string, string] = [process.execPath, join(packageDir, "dist", "src", program)];
  const fleeting = command.find((path) => RUNNER_CACHE.test(path));
  if (!fleeting) return command;
  const cure = "Install deskwatch with `npm install -g`, or clone it, and run this command from there.";
  throw new DeskError("unsupported", `${fleeting} lies in a temporary cache, so it can't be registered. ${cure}`);
}

/** Those of the named folder variables that are set, as absolute paths. */
export function folderVariables(names: string[]): Record<string, string> {
  return Object.fromEntries(
    names.flatMap((name) => (process.env[name] ? [[name, resolvePath(".", process.env[name])]] : [])),
  );
}
