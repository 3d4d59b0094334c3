import { withoutHost } from "../../adapters/session/environment.js";
import { DeskError } from "../../streams/errors.js";
import { readOverrides } from "../base/config/overrides.js";
import { locate } from "../base/home.js";
import { OWN_TOKEN } from "../protocol/handshake.js";
import { settingVariables } from "../protocol/knock.js";
import type { Daemon } from "./daemon.js";
import { runDaemon } from "./run.js";

/** Wine gives these to each process, and its system calls read them. */
const OF_WINE = /^WINE(USER(NAME|LOCALE)|(CONFIG|DATA|HOME|DLL)DIR\d*|LOADER|DLLOVERRIDES)$/;

/** The daemon of `deskwatch daemon` and `serve --standalone`. It stays, and its log is its starter's to set. */
export async function runInForeground(verbose: boolean | undefined, cure: string): Promise<Daemon> {
  const home = locate();
  const logLevel = verbose ? "debug" : readOverrides(settingVariables(home.env), {}, process.cwd()).log_level;
  // Whoever started this process may be a host, and helpers and commands would inherit its keys.
  const env = withoutHost(home.env);
  for (const name of Object.keys(process.env)) if (!(name in env) && !OF_WINE.test(name)) delete process.env[name];
  const daemon = await runDaemon({ ...home, env }, { onDemand: false, logLevel, starter: OWN_TOKEN });
  if (!daemon) throw new DeskError("busy", `A daemon is running already. ${cure}`);
  return daemon;
}
