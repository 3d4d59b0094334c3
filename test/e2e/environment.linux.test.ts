/** What a host's environment holds reaches no program, and none of our own processes. */
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { type PrivateDesktop, startPrivateDesktop } from "../../adapters/private-desktop/index.js";
import { startProduct } from "../support/product.js";
import { ok } from "../support/results.js";

const KEYS = { OPENAI_API_KEY: "hunter2", LC_TOKEN: "hunter2", https_proxy: "http://me:hunter2@localhost" };
const environmentOf = (pid: number) => readFileSync(`/proc/${pid}/environ`, "utf8").split("\0");

let desktop: PrivateDesktop;
beforeAll(async () => {
  desktop = await startPrivateDesktop({ env: { ...process.env, FROM_PROFILE: "yes" } });
});
afterAll(() => desktop?.stop());

it.each([[[]], [["--standalone"]]])("gives programs the session's environment, after serve %j", async (flags) => {
  const product = await startProduct({ env: desktop.env, config: { tools: "core,autoit" } });
  onTestFinished(() => product.stop());
  const first = await product.connect({ args: flags, env: { ...KEYS, PATH: `/hunter2:${desktop.env.PATH}` } });
  const folder = join(product.home, "hunter2");
  mkdirSync(folder);
  writeFileSync(join(folder, "own-tool"), '#!/bin/sh\nenv >"$1"\n', { mode: 0o700 });
  const second = await product.connect({ env: { ...KEYS, PATH: `${folder}:${desktop.env.PATH}` } });

  const report = join(product.home, "report");
  await ok(second, "runWait", { program: `own-tool ${report}` });
  const launched = async (more = {}) =>
    environmentOf((await ok(second, "launch", { command: "xterm", ...more })).data.pid);
  const programs = [readFileSync(report, "utf8").split("\n"), await launched()];
  if (flags.length === 0) programs.push(await launched({ isolated: true, width: 640, height: 480 }));
  for (const variables of programs) {
    expect(variables.filter((each) => each.includes("hunter2"))).toEqual([]);
    expect(variables).toEqual(
      expect.arrayContaining(["FROM_PROFILE=yes", `PATH=${desktop.env.PATH}`, "QT_ACCESSIBILITY=1"]),
    );
  }

  const { helpers, daemon } = (await ok(first, "status")).data;
  // A standalone daemon is the host's own child, and /proc shows what that was given.
  const ours = [...helpers, ...(flags.length === 0 ? [daemon] : [])].flatMap(({ pid }) => environmentOf(pid));
  expect(ours.filter((each) => each.split("=")[0] in KEYS)).toEqual([]);
});
