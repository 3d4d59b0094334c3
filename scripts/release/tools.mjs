/** The programs that build and check the packages. */
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fail, ROOT, run } from "../run.mjs";

const MANIFESTS = join(ROOT, "scripts", "release", "validators");
const INSTALLED = join(ROOT, ".cache", "validators");
const HOME = join(INSTALLED, "home");
const STEP_MINUTES = 10;

const PROGRAMS = {
  mcpb: "@anthropic-ai/mcpb/dist/cli/cli.js",
  // This finds the native program without the package's install script.
  claude: "@anthropic-ai/claude-code/cli-wrapper.cjs",
  gemini: "@google/gemini-cli/bundle/gemini.js",
};

/** Runs a program, and ends the build if it fails. */
export async function must(command, options) {
  const code = await run(command, { minutes: STEP_MINUTES, stdio: ["ignore", 2, 2], ...options });
  if (code !== 0) fail(`\`${command.join(" ")}\` failed with ${code}, so the packages are not complete.`);
}

/** Installs the packages of the lock file in `folder`, and runs none of their scripts. */
export const installLocked = (folder, ...flags) =>
  must(["npm", "ci", "--prefix", folder, "--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund", ...flags]);

/** Installs the validators, unless that was done for this lock file. */
export async function installValidators() {
  const lock = readFileSync(join(MANIFESTS, "package-lock.json"), "utf8");
  const stamp = join(INSTALLED, "installed-lock.json");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === lock) return;
  rmSync(INSTALLED, { recursive: true, force: true });
  cpSync(MANIFESTS, INSTALLED, { recursive: true });
  await installLocked(INSTALLED);
  writeFileSync(stamp, lock);
}

/** How to run a maker's program in a home of its own, where it sees no account and reports no statistics. */
export function makerCommand(name, args, home) {
  const settings = join(home, ".gemini", "settings.json");
  mkdirSync(dirname(settings), { recursive: true });
  writeFileSync(settings, JSON.stringify({ privacy: { usageStatisticsEnabled: false } }));
  return {
    command: [process.execPath, join(INSTALLED, "node_modules", PROGRAMS[name]), ...args],
    env: { PATH: process.env.PATH, HOME: home, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" },
  };
}

export function maker(name, args, options) {
  const { command, env } = makerCommand(name, args, HOME);
  return must(command, { env, ...options });
}
