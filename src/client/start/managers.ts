/** What starts the keeper at logon. None is asked about its state, since Task Scheduler answers in the user's language. */
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { homedir, userInfo } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { DeskError } from "../../../streams/errors.js";
import { quote } from "../../../streams/text.js";
import type { Home } from "../../base/home.js";
import { autostartFile, systemProgram, taskFile, unitFile } from "./definitions.js";
import { launch } from "./launch.js";
import { type ManagerName, ServiceFiles } from "./service-files.js";

const COMMAND_MS = 15_000;
const UNIT = "deskwatch.service";

export interface Manager {
  title: string;
  file: string;
  define(command: string[]): string;
  register(definition: string): Promise<unknown>;
  unregister(): Promise<unknown>;
  /** Starts the keeper, unless it runs already. */
  start(command: string[]): Promise<unknown>;
}

async function run({ env }: Home, program: string, ...args: string[]): Promise<void> {
  try {
    await promisify(execFile)(program, args, { env, timeout: COMMAND_MS, windowsHide: true });
  } catch (cause) {
    const { stderr, code, signal } = cause as { stderr?: string; code?: string | number; signal?: string };
    const said = quote(stderr?.trim() || String(code ?? signal), 500);
    const cure = "Run `deskwatch service install` in a terminal of your desktop session.";
    throw new DeskError("unsupported", `\`${[program, ...args].join(" ")}\` failed: ${said}. ${cure}`, { cause });
  }
}

function write(file: string, content: string | Buffer): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content);
}

const configHome = ({ env }: Home): string => env.XDG_CONFIG_HOME || join(env.HOME || homedir(), ".config");

function task(home: Home): Manager {
  const { username } = userInfo();
  // All users of a machine share one list of tasks.
  const name = `deskwatch-${username}`;
  const file = join(new ServiceFiles(home).dir, "task.xml");
  const schtasks = (verb: string, ...args: string[]): Promise<void> =>
    run(home, systemProgram(home.env, "schtasks.exe"), verb, "/TN", name, ...args);
  return {
    title: `the scheduled task ${name}`,
    file,
    define: (command) => taskFile(command, home.env, username),
    register(definition) {
      write(file, Buffer.from(`\ufeff${definition}`, "utf16le"));
      return schtasks("/Create", "/XML", file, "/F");
    },
    async unregister() {
      // The person may have deleted it already.
      if (await succeeds(schtasks("/Query"))) await schtasks("/Delete", "/F");
      rmSync(file, { force: true });
    },
    start: () => schtasks("/Run"),
  };
}

function systemd(home: Home): Manager {
  const file = join(configHome(home), "systemd", "user", UNIT);
  const systemctl = (...args: string[]): Promise<void> => run(home, "systemctl", "--user", ...args);
  return {
    title: "a systemd user unit",
    file,
    define: unitFile,
    async register(definition) {
      write(file, definition);
      await systemctl("daemon-reload");
      await systemctl("enable", UNIT);
    },
    async unregister() {
      // As files, so that it works where the manager can't be reached.
      for (const each of [join(dirname(file), "graphical-session.target.wants", UNIT), file])
        rmSync(each, { force: true });
      await succeeds(systemctl("daemon-reload"));
    },
    async start() {
      // Five starts in ten seconds would otherwise bar the next.
      await succeeds(systemctl("reset-failed", UNIT));
      await systemctl("start", UNIT);
    },
  };
}

function autostart(home: Home): Manager {
  const file = join(configHome(home), "autostart", "deskwatch.desktop");
  return {
    title: "an XDG autostart entry",
    file,
    define: autostartFile,
    register: async (definition) => write(file, definition),
    unregister: async () => rmSync(file, { force: true }),
    start: (command) => launch(home, command),
  };
}

function succeeds(work: Promise<unknown>): Promise<boolean> {
  return work.then(
    () => true,
    () => false,
  );
}

export const MANAGERS: Record<ManagerName, (home: Home) => Manager> = { task, systemd, autostart };

/** Those of this system that have our file. */
export function registered(home: Home): Manager[] {
  const possible = process.platform === "win32" ? [task] : [systemd, autostart];
  return possible.map((make) => make(home)).filter(({ file }) => existsSync(file));
}

/** Many desktops that have systemd never reach its graphical target, and a unit would then never start. */
export async function chooseManager(home: Home): Promise<ManagerName> {
  if (process.platform === "win32") return "task";
  if (process.platform !== "linux") throw new DeskError("unsupported", "The service needs Windows or Linux.");
  const active = await succeeds(run(home, "systemctl", "--user", "is-active", "graphical-session.target"));
  return active ? "systemd" : "autostart";
}
