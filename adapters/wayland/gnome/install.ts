/** Puts deskwatch's extension among the user's own, and lists it as switched on. GNOME loads it at the next logon. */
import { execFile } from "node:child_process";
import { cp, rename, rm } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { DeskError, messageOf } from "../../../streams/errors.js";
import { quote } from "../../../streams/text.js";

export const UUID = "deskwatch@deskwatch";
const SOURCE = fileURLToPath(new URL("config/gnome-extension", import.meta.resolve("#package")));
/** From this version on, the Shell loads an extension as a module. */
const FIRST_WITH_MODULES = 45;
const ANSWER_MS = 10_000;

async function run(env: NodeJS.ProcessEnv, program: string, ...args: string[]): Promise<string> {
  const { stdout } = await promisify(execFile)(program, args, { env, timeout: ANSWER_MS }).catch((error) => {
    throw new DeskError("unsupported", `${program} failed: ${quote(messageOf(error), 300)}. Run this within GNOME.`);
  });
  return stdout.trim();
}

/** Gives the extension's folder. Whatever else the person has switched on or off stays so. */
export async function installExtension(env: NodeJS.ProcessEnv, version?: number): Promise<string> {
  const major = version ?? Number(/\d+/.exec(await run(env, "gnome-shell", "--version"))?.[0]);
  const settings = (...args: [string, string, string?]): Promise<string> =>
    run(env, "gsettings", args[0], "org.gnome.shell", ...(args.slice(1) as string[]));
  if ((await settings("get", "disable-user-extensions")) === "true")
    throw new DeskError(
      "blocked",
      "All of your GNOME extensions are switched off. Switch them on in Extensions first.",
    );
  const folder = join(env.XDG_DATA_HOME || join(homedir(), ".local", "share"), "gnome-shell", "extensions", UUID);
  await rm(folder, { recursive: true, force: true });
  await cp(SOURCE, folder, { recursive: true });
  if (major < FIRST_WITH_MODULES) await rename(join(folder, "extension-43.js"), join(folder, "extension.js"));
  for (const key of ["enabled-extensions", "disabled-extensions"]) {
    const others = (await settings("get", key)).match(/'[^']*'/g)?.filter((each) => each !== `'${UUID}'`) ?? [];
    await settings("set", key, `[${[...others, ...(key === "enabled-extensions" ? [`'${UUID}'`] : [])]}]`);
  }
  return folder;
}
