import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import { appendFile, mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { promisify } from "node:util";
import { tryLock } from "fs-native-extensions";
import { BOUNDED } from "../bounded.js";
import { CACHE, LOCKS, TEMPLATE, wineCommand } from "./layout.mjs";

const POOL_SIZE = 12;
const POOL_WAIT_MS = 240_000;
const POOL_POLL_MS = 250;
/** No test has a device for these. */
const DEVICE_DRIVERS = ["winebus.sys", "wineusb.sys", "winebth.sys"];

/** The system folder, nearly all of a prefix, is linked. The rest, with the registry, is copied. */
const CLONE = `cp -al "$0/drive_c/windows" "$1/drive_c/" && tar -C "$0" -c --exclude=./drive_c/windows . | tar -C "$1" -x`;

/**
 * At every move of the pointer, Wine releases each key that X11 has and doesn't see held. So X11 gets none of the
 * modifiers that we inject, the left ones. As the person, xdotool holds the right ones: `keydown Control_R`.
 */
const KEYMAP = `xkb_keymap {
  xkb_keycodes { include "evdev" };
  xkb_types { include "complete" };
  xkb_compat { include "complete" };
  xkb_symbols {
    include "pc+us"
    ${["LCTL", "LFSH", "LALT", "LWIN", "ALT", "META", "SUPR", "HYPR"].map((key) => `replace key <${key}> { [ NoSymbol ] };`).join(" ")}
  };
};`;

export interface WineOptions {
  /** Leaves the windows to the X window manager. Else each one takes the X focus whenever a control in it is focused. */
  managed?: boolean;
  /** The screen's: 144 is 150 %. */
  dpi?: number;
  /** Runs the mount manager, which lists the drives. Wine then asks it, in another process, about each file that Node looks at. */
  drives?: boolean;
}

export interface Prefix {
  dir: string;
  /** Ends all its programs. That also happens when this process ends, in whatever way. */
  stop(): Promise<void>;
}

async function claim(): Promise<{ dir: string; lock: number }> {
  for (const deadline = Date.now() + POOL_WAIT_MS; Date.now() < deadline; await delay(POOL_POLL_MS)) {
    for (let slot = 0; slot < POOL_SIZE; slot++) {
      const lock = openSync(join(LOCKS, `prefix-${slot}`), "w");
      if (tryLock(lock)) return { dir: join(CACHE, "prefixes", `${slot}`), lock };
      closeSync(lock);
    }
  }
  throw new Error(`All ${POOL_SIZE} Wine prefixes are in use. End another test run.`);
}

/** A prefix as good as new, with Wine running on the display that `env` names. */
export async function startPrefix(env: Record<string, string>, options: WineOptions): Promise<Prefix> {
  const { dpi = 96, managed, drives } = options;
  const idle = [...DEVICE_DRIVERS, ...(drives ? [] : ["mountmgr.sys"])];
  execFileSync("xkbcomp", ["-w", "0", "-", env.DISPLAY], { ...BOUNDED, env, input: KEYMAP });
  const { dir, lock } = await claim();
  await rm(dir, { recursive: true, force: true });
  await mkdir(join(dir, "drive_c"), { recursive: true });
  await promisify(execFile)("sh", ["-c", CLONE, TEMPLATE, dir]);
  // Left to the X window manager, frames are not Wine's to draw, and stacking and maximizing go out of step with it.
  const settings = String.raw`
[Software\\Wine\\X11 Driver]
"Managed"="${managed ? "Y" : "N"}"

[Control Panel\\Desktop]
"LogPixels"=dword:${dpi.toString(16).padStart(8, "0")}

[Software\\Wine\\DllOverrides]
${idle.map((driver) => `"${driver}"=""`).join("\n")}
`;
  await appendFile(join(dir, "user.reg"), settings);

  // It holds the lock until the server is gone, which it brings about when its input ends.
  const watch = ["-c", 'read _; "$@" --kill; "$@" --wait', "sh", ...wineCommand(dir, "wineserver64")];
  const watcher = spawn("sh", watch, { env, detached: true, stdio: ["pipe", "ignore", "ignore", lock] });
  closeSync(lock);
  const ended = once(watcher, "exit");
  const stop = async () => {
    watcher.stdin?.end();
    await ended;
  };
  // Wine's services keep the streams of the program that starts them, so that is one without any.
  for (const [command, ...args] of [
    wineCommand(dir, "wineserver64", "--persistent"),
    wineCommand(dir, "wine64", "wineboot"),
  ]) {
    const [code] = await once(spawn(command, args, { env, stdio: "ignore" }), "exit");
    if (code === 0) continue;
    await stop();
    throw new Error(`Wine did not start: \`${args.slice(-2).join(" ")}\` ended with ${code}.`);
  }
  return { dir, stop };
}
