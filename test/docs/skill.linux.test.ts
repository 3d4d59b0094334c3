/** Runs each command of the skill, in its order, on Mousepad. */
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import sharp from "sharp";
import { afterAll, beforeAll, expect, it } from "vitest";
import { type PrivateDesktop, startPrivateDesktop } from "../../adapters/private-desktop/index.js";
import { CLI, type Product, startProduct } from "../support/product.js";
import { commandsIn } from "./examples.js";

const commands = commandsIn(readFileSync(new URL("../../config/skills/deskwatch/SKILL.md", import.meta.url), "utf8"));

let desktop: PrivateDesktop;
let product: Product;
beforeAll(async () => {
  desktop = await startPrivateDesktop();
  product = await startProduct({ env: { ...desktop.env, HOME: desktop.dir } });
});
afterAll(async () => {
  await product?.stop();
  await desktop?.stop();
});

/** Each line has a shell of its own, as it has in a host. It rejects unless the exit code is 0. */
async function inShell(line: string): Promise<string> {
  const script = `node=$1 cli=$2; deskwatch() { "$node" "$cli" "$@"; }; ${line}`;
  const options = { env: product.server().env, cwd: product.home };
  return (await promisify(execFile)("sh", ["-c", script, "sh", process.execPath, CLI], options)).stdout;
}

it("does the job that the skill shows", { timeout: 180_000 }, async () => {
  const answers = new Map<string, string>();
  const answerTo = (start: string) => [...answers].find(([line]) => line.startsWith(`deskwatch ${start}`))?.[1];
  for (const line of commands) {
    // No shell reads these in the same way as the others.
    expect(line.replace(/ # .*/, "")).not.toMatch(/['\\$%`{]/);
    const shot = JSON.parse(answerTo("shot") ?? "{}").shot;
    answers.set(line, await inShell(line.replace("/home/ada/", '"$PWD"/').replace("--shot s1", `--shot ${shot}`)));
  }
  expect(answerTo("read")).toContain('"Lunch on Friday"');
  expect(readFileSync(join(product.home, "lunch.txt"), "utf8").trim()).toBe("Lunch on Friday at noon");
  expect(answerTo('click "button Cancel"')).toMatch(/closed window \d+ "Open File"/);
  expect(answerTo("map --since")).toMatch(/^no change/);
  expect(answerTo("watch")).not.toMatch(/Friday|activity running/);
  expect(answerTo("wait ")).toContain("noon");
  expect(await sharp(join(product.home, "window.png")).metadata()).toMatchObject({ format: "png" });
  expect(answerTo("click --shot")).toMatch(/^clicked/);

  const [, ref] = /(e\d+) textbox/.exec(answerTo("launch") ?? "") ?? [];
  await inShell(`deskwatch type "!" --target ${ref} --clear --with-shot typed.jpg`);
  expect(await sharp(join(product.home, "typed.jpg")).metadata()).toMatchObject({ format: "jpeg" });
  expect(JSON.parse(await inShell(`deskwatch read ${ref} --json`)).text).toBe("!");
});

it("exits with 1 for a wait in vain and for a failure, which says whether it was delivered", async () => {
  const waited = await product.cli(["wait-for", "Nowhere", "--timeout-s", "0"]);
  expect(waited).toMatchObject({ code: 1, stdout: expect.stringContaining("not matched") });
  const typed = await product.cli(["type", "stray"], { env: { DESKWATCH_AGENT: "another" } });
  expect(typed).toMatchObject({ code: 1, stderr: expect.stringMatching(/--window.*\n\{"delivered":"no"/) });
});
