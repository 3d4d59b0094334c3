/** Tries the examples of one page as its reader would, and keeps count of those that are left. */
import { spawn } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { CLI, type Connection, follow } from "../support/product.js";
import { ok } from "../support/results.js";
import type { LinuxStage } from "../support/stage.js";
import { type Example, examplesIn, partsOf, textOf } from "./examples.js";

/** Puts this machine's path or address in place of the page's. */
type Edit = (text: string) => string;

/** These would lead `install` to the hosts of whoever runs the tests. */
const HOSTS_FOLDERS = ["CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "MIMOCODE_HOME", "XDG_CONFIG_HOME"];

/** Leaves out what differs from run to run: refs, ids, times and places. */
const lasting = (answer: string): string =>
  answer.replace(/\be\d+\b|window \d+|\d+ ms|\d\d:\d\d:\d\d|@\d+,\d+ \d+x\d+/g, "_");

/** Each method takes the first example that holds `part` and has not been tried. */
export class Reader {
  readonly left: Example[];

  constructor(
    private readonly stage: LinuxStage,
    path: string,
  ) {
    this.left = examplesIn(textOf(path));
  }

  take(part: string, edit: Edit = String): Example {
    const at = this.left.findIndex(({ text }) => text.includes(part));
    if (at < 0) throw new Error(`The page has no further example with ${part}`);
    const [example] = this.left.splice(at, 1);
    // Else a changed example would start a real host, or go to a real address.
    if (edit !== String) expect(edit(example.text), "The test's edit no longer fits").not.toBe(example.text);
    return { ...example, text: edit(example.text) };
  }

  /** The call must succeed, and its answer must have each line that the page shows. */
  async call(part: string, client: Connection = this.stage.client, edit: Edit = String): Promise<string> {
    const { text, shown } = this.take(part, edit);
    const answer = (await ok(client, ...partsOf(text))).text;
    for (const line of shown) expect(lasting(answer), answer).toContain(lasting(line));
    return answer;
  }

  /** Starts a command in a shell whose home and working folder are the product's. It ends with the test. */
  start(part: string, edit: Edit = String, variables: Record<string, string> = {}) {
    const { home, server } = this.stage.product;
    const unset = Object.fromEntries(HOSTS_FOLDERS.map((name) => [name, undefined]));
    const { env } = server([], { ...unset, HOME: home, ...variables });
    const script = `node=$1 cli=$2; deskwatch() { exec "$node" "$cli" "$@"; }; ${this.take(part, edit).text}`;
    const child = spawn("sh", ["-c", script, "sh", process.execPath, CLI], { env, cwd: home });
    onTestFinished(() => void child.kill());
    return { child, ...follow(child) };
  }

  /** The command must exit with 0. Gives what it printed. */
  async run(part: string, edit: Edit = String, input = ""): Promise<string> {
    const { child, ended } = this.start(part, edit);
    child.stdin.end(input);
    const { code, stdout, stderr } = await ended;
    expect(code, `${part}: ${stdout}${stderr}`).toBe(0);
    return stdout;
  }

  /** Writes the file that starts with this path as a comment, for the rest of the test. */
  save(path: string, edit: Edit = String): void {
    const file = join(this.stage.product.home, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, this.take(`// ${path}`, edit).text);
    onTestFinished(() => rmSync(file));
  }
}
