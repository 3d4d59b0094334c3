/** Rules through the built daemon, relay and command line. MiMo's stand-in is their source, so no desktop is needed. */
import { existsSync, mkdtempSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { StandInMimo } from "../../../adapters/mimo/stand-in.js";
import { type Product, startProduct } from "../../support/product.js";

let mimo: StandInMimo;
let product: Product;
const session = "ses_stand_in";
const OF_MIMO = ["--kind", "mimo", "--session", session];
const ANSWER = 'Done. $(touch pwned) "; rm -rf x';
const connected = () => expect.poll(() => mimo.streams.size).toBe(1);
const turn = (answer = ANSWER) => mimo.playTurn({ answer, stepMs: 1 });

beforeAll(async () => {
  const home = mkdtempSync(join(tmpdir(), "deskwatch rules "));
  mimo = await StandInMimo.start(home);
  const config = { mimo_descriptor: mimo.descriptor, idle_exit_s: 1 };
  product = await startProduct({ home, config, env: { HOSTS_KEY: "secret" } });
});
afterAll(async () => {
  await mimo.close();
  await product.stop();
});

async function killDaemon() {
  process.kill(product.daemonPid(), "SIGKILL");
  const [stream] = mimo.streams;
  await expect.poll(() => mimo.streams.has(stream)).toBe(false);
}

it("runs the person's program with the event on its input alone, with no client, until a pause", async () => {
  const out = join(product.home, "woken");
  const script = `const fs = require("fs"); const event = JSON.parse(fs.readFileSync(0));
    fs.appendFileSync(process.argv[1], JSON.stringify({ event, args: process.argv.length, key: process.env.HOSTS_KEY }) + "\\n")`;
  const woken = () =>
    existsSync(out)
      ? readFileSync(out, "utf8")
          .trim()
          .split("\n")
          .map((line) => JSON.parse(line))
      : [];
  const added = await product.cli(["rule", "add", "wake", ...OF_MIMO, "--", process.execPath, "-e", script, out]);
  expect(added).toMatchObject({ code: 0, stdout: expect.stringContaining(`rule "wake" (the person's) watching`) });
  await turn();
  await expect.poll(woken).toMatchObject([{ event: { rule: "wake", op: "fired", context: ANSWER }, args: 2 }]);
  expect(woken()[0].key).toBeUndefined();

  await product.cli(["pause"]);
  await turn();
  const report = async () => JSON.parse((await product.cli(["rule", "list", "--json"])).stdout).rules[0];
  await expect.poll(report).toMatchObject({ fired: 2, lost: { actions_paused: 1 } });
  await product.cli(["resume"]);
  mimo.publish("permission", { req: { permission: "bash" } });
  await expect.poll(() => woken().map(({ event }) => event.trigger.event)).toEqual(["idle", "permission"]);
  expect(product.log()).not.toMatch(/pwned|Stopping/);

  expect(await product.cli(["rule", "add", "wake", ...OF_MIMO])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("--force"),
  });
  expect((await product.cli(["rule", "remove", "wake"])).code).toBe(0);
  await expect.poll(() => product.log()).toContain("Stopping: no clients");
  await expect.poll(() => mimo.streams.size).toBe(0);
});

it("starts a rule afresh that was removed while no daemon ran, and is added again", async () => {
  const add = () => product.cli(["rule", "add", "single", ...OF_MIMO, "--once"]);
  await add();
  await connected();
  await turn();
  await expect.poll(async () => (await product.cli(["rule", "list"])).stdout).toContain("done");
  await product.cli(["stop"]);
  await product.cli(["rule", "remove", "single"]);
  expect((await add()).stdout).toContain("watching");
  await product.cli(["rule", "remove", "single"]);
  await expect.poll(() => mimo.streams.size).toBe(0);
});

it("ends `wait` with the match, also after the daemon has died, or with 1 at its time-out", async () => {
  const waiting = product.start(["wait", ...OF_MIMO, "--text", "ready"]);
  await connected();
  await killDaemon();
  await connected();
  await turn("Not yet");
  await turn("It is ready");
  const { code, stdout } = await waiting.ended;
  expect([code, JSON.parse(stdout).context]).toEqual([0, "It is ready"]);
  expect(await product.cli(["wait", ...OF_MIMO, "--timeout", "0.1"])).toMatchObject({ code: 1, stdout: "" });
  const wrong = await product.cli(["wait", "--window", "a", "--matches", "("]);
  expect(wrong).toMatchObject({ code: 2, stderr: expect.stringContaining("regular expression") });
});

it("keeps an agent's rule through the daemon's death, and says when MiMo is gone", async () => {
  const client = await product.connect();
  const heard: string[] = [];
  client.fallbackNotificationHandler = async ({ params }) => void heard.push(params.content);
  await client.call("rule", { name: "turn", when: { kind: "mimo", session, event: "idle" } });
  await turn("First");
  await expect.poll(() => heard).toEqual([expect.stringContaining('"First"')]);
  await killDaemon();
  await connected();
  await turn("Second");
  await expect.poll(() => heard[1]).toContain('"Second"');
  await mimo.close();
  const report = async () => (await client.call("rule")).data.rules;
  await expect.poll(report).toMatchObject([{ owner: "you", fired: 2, state: "blind" }]);
});
