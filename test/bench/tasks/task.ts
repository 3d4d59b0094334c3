/** What a task is, and what tasks are set up with. */
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { promisify } from "node:util";
import type { PrivateDesktop } from "../../../adapters/private-desktop/index.js";
import type { Person } from "../../support/person.js";
import type { Call } from "../rig/peers.js";

const CHECK_MS = 5000;

/** Does the task, and gives the result from which it reads what was asked. */
type Way = (call: Call) => Promise<string>;

/** One run. The application is open and has the focus. */
export interface Trial {
  /** Knows the application's names and menus. */
  knowing: Way;
  /** Knows only the task and the tools' descriptions, so it takes every element from an earlier result. */
  newcomer: Way;
  xa11y?: Way;
  Playwright?: Way;
  /** What differs from run to run, for a flow. */
  inputs?: Record<string, string>;
  /** Does it with mouse and keyboard, to be recorded in this window. */
  byHand?: { window: string; inputs?: Record<string, string>; play(person: Person): Promise<unknown> };
  /** Asks the application or the disk, never deskwatch. */
  isRight(answer: string): boolean | Promise<boolean>;
  /** Runs just before the caller begins. */
  begin?(): void;
  end?(): Promise<unknown>;
}

export interface Room {
  desktop: PrivateDesktop;
  /** Each run is to have other inputs, also where that changes the size of the answers. */
  varies?: boolean;
  /** Presses chords as the person, by xdotool's names. */
  press(...chords: string[]): Promise<unknown>;
  /** `wait_for` on a connection of its own, for setting up. */
  until(args: Record<string, unknown>): Promise<void>;
}

export interface Task {
  name: string;
  peers?: ("xa11y" | "Playwright")[];
  /** Starts what lasts through all runs. `url` is where Playwright begins. */
  open(room: Room): Promise<{ url?: string; prepare(run: number, peer?: string): Promise<Trial> }>;
}

/** The ref of the first element in `result` whose line goes on as `line` says. */
export function refIn(result: string, line: string | RegExp): string {
  for (const [, ref = "", rest = ""] of result.matchAll(/^[ +~]*(e\d+) (.*)$/gm))
    if (typeof line === "string" ? rest.startsWith(line) : line.test(rest)) return ref;
  throw new Error(`No ${line} in:\n${result}`);
}

export const steps = (call: Call, ...all: object[]) => call("steps", { steps: all });
export const menu = (value: string) => ({ tool: "act", action: "menu", value });
export const click = (target: string) => ({ tool: "click", target });

/** Opens a menu of the bar that `map` showed, and gives the ref of one of its items. */
export async function itemOf(call: Call, map: string, top: string, item: RegExp, ...first: object[]): Promise<string> {
  return refIn(await steps(call, ...first, click(refIn(map, `menuitem "${top}"`))), item);
}

export const newFolder = ({ dir }: PrivateDesktop) => mkdtempSync(join(dir, "t"));

export function start(desktop: PrivateDesktop, command: string, args: string[] = [], env = {}) {
  const child = desktop.spawn(command, args, {
    cwd: desktop.dir,
    env: { HOME: desktop.dir, ...env },
    stdio: ["ignore", "pipe", "ignore"],
  });
  let output = "";
  child.stdout?.on("data", (chunk) => {
    output += chunk;
  });
  const ended = once(child, "exit");
  const stop = () => {
    child.kill("SIGKILL");
    return ended;
  };
  return { pid: child.pid as number, stop, output: () => output };
}

export async function run({ env }: PrivateDesktop, command: string, ...args: string[]): Promise<string> {
  return (await promisify(execFile)(command, args, { env, timeout: 20_000 })).stdout;
}

/** An application may write its file a moment after it has shown the change. */
export async function soon(holds: () => boolean | Promise<boolean>, ms = CHECK_MS): Promise<boolean> {
  for (const deadline = performance.now() + ms; performance.now() < deadline; await delay(50)) {
    try {
      if (await holds()) return true;
    } catch {
      // The file is not there yet.
    }
  }
  return false;
}

export const pressOn =
  (desktop: PrivateDesktop): Room["press"] =>
  (...chords) =>
    run(desktop, "xdotool", "key", ...chords);
