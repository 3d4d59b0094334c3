/** What a job is: some minutes of a person's work in a real program, from starting it to the file that it leaves. */
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Call } from "../rig/peers.js";

export interface Setting {
  /** The arguments of `launch`. */
  launch: { command: string; args: string[] };
  /** Asks the disk or a server, never deskwatch. `answer` is what the script has found out. */
  isRight(answer: string): boolean;
  /** The address of a server that was started for it. */
  address?: string;
  close?(): unknown;
}

export interface Job {
  name: string;
  /** What a person would ask for. */
  wording: string;
  /** Makes its files in `home`, which is the program's home and working folder. */
  setUp(home: string): Setting | Promise<Setting>;
  /** Goes on from the answer of `launch`. */
  script(call: Call, given: { home: string; address: string }): Promise<string>;
}

export function write(home: string, name: string, content: string): string {
  const path = join(home, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

export const textOf = (...path: string[]) => readFileSync(join(...path), "utf8");
export const unzipped = (path: string, part: string) => execFileSync("unzip", ["-p", path, part], { encoding: "utf8" });
export const withoutTags = (xml: string) => xml.replace(/<\/text:[ph]>/g, "\n").replace(/<[^>]*>/g, "");

export const act = (action: string, target?: string, value?: string) => ({ tool: "act", action, target, value });
export const press = (keys: string, target?: string) => ({ tool: "press", keys, target });
export const type = (text: string, target?: string, more = {}) => ({ tool: "type", text, target, ...more });
export const enter = (text: string, target?: string) => type(text, target, { submit: true });
export const until = (target: string, more = {}) => ({ tool: "wait_for", target, timeout_s: 25, ...more });
/** A window that is waited for by its title alone becomes the one that is worked in. */
export const untilWindow = (window: string) => ({ tool: "wait_for", window, timeout_s: 25 });
