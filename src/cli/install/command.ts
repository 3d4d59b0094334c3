/** `install` and `uninstall`: our entry in a host's config file. */
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { DeskError, messageOf } from "../../../streams/errors.js";
import { quote, safeJson } from "../../../streams/text.js";
import { onlyThese } from "../../base/config/overrides.js";
import { locate } from "../../base/home.js";
import { note, print } from "../../base/output.js";
import { VERSION } from "../../base/package.js";
import { folderVariables, lastingCommand } from "../../client/start/command.js";
import { UsageError } from "../../protocol/knock.js";
import { HostFile } from "./host-file.js";
import { type Host, knownHosts, type Server } from "./hosts.js";
import { NpxCopy } from "./npx-copy.js";
import { Skill } from "./skill.js";

export interface InstallOptions {
  config?: string;
  tools?: string;
  readOnly?: boolean;
  only?: string;
  dryRun?: boolean;
  force?: boolean;
  withSkill?: boolean;
}

const hostNames = (): string =>
  knownHosts()
    .map(({ name }) => name)
    .join(", ");

function hostNamed(name: string): Host {
  const host = knownHosts().find((each) => each.name === name.toLowerCase());
  if (host) return host;
  throw new UsageError("invalid", `There is no host ${quote(name, 60)}. Choose from: ${hostNames()}.`);
}

/** Without a search for the desktop, so that every terminal means the same folder. */
const stateDir = (): string => locate(process.env, []).stateDir;

const open = (host: Host, config?: string): HostFile => new HostFile(host, resolve(config ?? host.file), stateDir());

const ourCommand = (): [string, string] => lastingCommand("cli/main.js", NpxCopy.in(stateDir())?.packageDir);

async function serverFor({ tools, readOnly, only }: InstallOptions): Promise<Server> {
  const [command, cli] = ourCommand();
  const args = [cli, "serve"];
  if (tools !== undefined) {
    const { chooseToolsets } = await import("../../tools/toolsets.js");
    try {
      await chooseToolsets(tools);
    } catch (error) {
      throw new UsageError("invalid", messageOf(error));
    }
    args.push("--tools", tools.trim().replace(/[\s,]+/g, ","));
  }
  if (readOnly) args.push("--read-only");
  if (only !== undefined) {
    onlyThese(only);
    args.push("--only", only);
  }
  const env = folderVariables(["DESKWATCH_HOME"]);
  return { command, args, ...(env.DESKWATCH_HOME && { env }) };
}

/** How a host stands with us, in a few words. */
function standing(host: Host): string {
  try {
    const { entry } = open(host).document;
    if (entry === undefined) return "not registered";
    const { command, args } = Object(entry);
    const words = [command, args].flat();
    const ours = ourCommand().every((path) => words.includes(path));
    return ours ? "registered" : "registered with another command";
  } catch (error) {
    note(messageOf(error));
    return "unreadable";
  }
}

async function list(): Promise<void> {
  const found = knownHosts().filter(({ file, trace }) => existsSync(file) || existsSync(trace));
  const rows = found.map((host) => ({ ...host, state: standing(host) }));
  const width = Math.max(...rows.map(({ state }) => state.length));
  for (const { name, state, file } of rows) await print(`${name.padEnd(16)}${state.padEnd(width)}  ${file}`);
  await print(
    `${found.length > 0 ? "" : "No host was found. "}Run \`deskwatch install HOST\` with one of: ${hostNames()}.`,
  );
}

export async function install(name: string | undefined, options: InstallOptions): Promise<void> {
  if (name === undefined) {
    if (Object.keys(options).length === 0) return list();
    throw new UsageError("invalid", `These flags need a host. Choose from: ${hostNames()}.`);
  }
  const host = hostNamed(name);
  const entry = host.entry(await serverFor(options));
  const file = open(host, options.config);
  const skill = options.withSkill && host.skills ? new Skill(host.skills) : undefined;
  const present = file.document.entry;
  const same = isDeepStrictEqual(present, entry);
  if (!options.force && !options.dryRun) {
    const cure = "Nothing was changed. Add --force to replace it.";
    if (present !== undefined && !same)
      throw new DeskError("blocked", `${file.path} has another entry for deskwatch. ${cure}`);
    if (skill?.state === "differs") throw new DeskError("blocked", `${skill.file} differs from our skill. ${cure}`);
  }
  if (options.withSkill && !skill) note(`${host.title} reads skills from no folder, so none is installed.`);
  if (host.rejectsBom && file.text?.startsWith("\ufeff")) {
    note(`${file.path} starts with a BOM, for which ${host.title} drops all servers. Save it as UTF-8 without one.`);
  }

  const copy = NpxCopy.in(stateDir());
  if (copy && !copy.isCurrent) {
    if (!options.dryRun) await copy.write();
    const verb = options.dryRun ? "Would copy" : "Copied";
    await print(`${verb} deskwatch ${VERSION} from the cache of npx to ${copy.folder}, where hosts start it.`);
  }
  if (same) await print(`deskwatch is registered with ${host.title} already, in ${file.path}.`);
  else if (options.dryRun) {
    const verb = present === undefined ? "Would add this entry to" : "With --force, would replace the entry in";
    await print(`${verb} ${file.path}:\n${safeJson(entry, 2)}`);
  } else {
    const backedUp = file.register(entry);
    await print(`Registered deskwatch in ${file.path}. Restart ${host.title} to load it.`);
    if (host.advice) await print(host.advice);
    if (backedUp) await print(`The file as it was: ${file.backup}`);
  }
  if (!skill || skill.state === "ours") return;
  if (!options.dryRun) skill.write();
  await print(`${options.dryRun ? "Would install" : "Installed"} the skill as ${skill.file}.`);
}

export async function uninstall(name: string, { config }: InstallOptions): Promise<void> {
  const host = hostNamed(name);
  const file = open(host, config);
  if (file.document.entry === undefined) return print(`deskwatch is not registered in ${file.path}.`);
  const kept = file.unregister();
  await print(kept ? `Removed deskwatch from ${file.path}.` : `Removed ${file.path}, which held only deskwatch.`);
  if (kept) await print(`The file as it was: ${file.backup}`);
  // A file that was named with --config may still start the copy, and nothing lists those.
  const copy = NpxCopy.in(stateDir());
  if (copy && existsSync(copy.folder)) await print(`Once no host uses deskwatch, you can delete ${copy.folder}.`);

  const skill = host.skills ? new Skill(host.skills) : undefined;
  if (skill?.state !== "ours") return;
  if (knownHosts().some((other) => other.skills === host.skills && standing(other) !== "not registered")) return;
  skill.remove();
  await print(`Removed the skill ${skill.file}.`);
}
