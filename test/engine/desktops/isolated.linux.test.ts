import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { beforeAll, expect, it, onTestFinished } from "vitest";
import { MAX_ISOLATED } from "../../../src/engine/desktops/desktops.js";
import type { Window } from "../../../streams/model.js";
import type { Fixture } from "../../support/fixture.js";
import { launchFixture } from "../../support/launched.js";
import { startProduct } from "../../support/product.js";
import { cursorNow, elementNamed, ok, refused, watchUntil } from "../../support/results.js";
import { useLinuxStage } from "../../support/stage.js";

const stage = useLinuxStage();
let persons: Fixture;
let hidden: Awaited<ReturnType<typeof launchFixture>>;
let since: string;

function environmentOf(pid: number | string): string {
  try {
    return readFileSync(`/proc/${pid}/environ`, "utf8");
  } catch {
    return "";
  }
}
const folderOf = (pid: number) => dirname(/XAUTHORITY=([^\0]*)/.exec(environmentOf(pid))?.[1] as string);
/** The folder of a desktop, and the processes that were started for it. */
const remains = (dir: string) => [
  ...(existsSync(dir) ? [dir] : []),
  ...readdirSync("/proc").filter((pid) => /^\d+$/.test(pid) && environmentOf(pid).includes(dir)),
];
const desktops = async () => (await ok(stage.client, "status")).data.desktops;

beforeAll(async () => {
  persons = await stage.open("gtk3", "Twin");
  await stage.xdotool("mousemove", 700, 700);
  since = await cursorNow(stage.client);
  hidden = await launchFixture(stage.product, stage.client, "Twin", { isolated: true, width: 1000, height: 900 });
});

it("marks its windows in lists, events and text, with ids of their own", async () => {
  const { text, data } = await ok(stage.client, "windows");
  const [main, other] = data.windows as Window[];
  expect(main).toMatchObject({ id: (await stage.xdotool("getactivewindow")).trim(), active: true });
  expect(main).not.toHaveProperty("desktop");
  expect(other).toMatchObject({ id: hidden.window.id, desktop: "d1", active: true });
  expect(other?.id).not.toBe(main?.id);
  expect(text).toContain(`window ${other?.id} "Twin" (desktop d1)`);
  expect(hidden.launched.text).toContain('button "Count"');
  await watchUntil(stage.client, since, (all) =>
    all.some((event) => event.kind === "window" && event.op === "opened" && event.window.desktop === "d1"),
  );
  expect(await desktops()).toMatchObject([{ name: "d1", monitors: [{ rect: { width: 1000, height: 900 } }] }]);
  expect(await refused(stage.client, "click", { window: "Twin", target: "Count" })).toMatchObject({
    code: "ambiguous",
    candidates: [expect.any(String), expect.stringContaining("d1")],
  });
});

it("has its own pointer, keyboard and clipboard", async () => {
  const { client } = stage;
  await ok(client, "clipboard", { action: "set", text: "the person's", desktop: "main" });
  await ok(client, "click", { window: hidden.window.id, target: "Count", route: "foreground" });
  const typed = await ok(client, "type", { target: 'textbox "Name"', text: "unseen", method: "unicode" });
  expect(typed.data.verification).toBe("verified");
  await ok(client, "press", { keys: "ctrl+a ctrl+c" });
  expect(await hidden.state()).toMatchObject({ count: 1, name: "unseen" });
  expect(await persons.state()).toMatchObject({ count: 0, name: "", keys: [] });
  expect(await stage.xdotool("getmouselocation")).toContain("x:700 y:700");
  await expect.poll(async () => (await ok(client, "clipboard")).text).toBe('"unseen" (desktop d1)');
  expect((await ok(client, "clipboard", { desktop: "main" })).data.text).toBe("the person's");
});

it("is not the default for map or shot, and a ref finds it from anywhere", async () => {
  const { client } = stage;
  const { ref } = await elementNamed(client, "Agree", { window: hidden.window.id });
  const screen = async (args = {}) => JSON.parse((await ok(client, "shot", { screen: true, ...args })).text);
  expect((await screen()).region.width).toBe(1920);
  expect(await screen({ desktop: "d1" })).toMatchObject({ desktop: "d1", region: { width: 1000 } });
  expect((await ok(client, "map")).data.window).not.toHaveProperty("desktop");
  const { data } = await ok(client, "steps", {
    steps: [
      { tool: "click", target: "Count" },
      { tool: "click", target: ref },
    ],
  });
  await expect.poll(() => persons.state()).toMatchObject({ count: 1, agree: false });
  await expect.poll(() => hidden.state()).toMatchObject({ agree: true });
  const changed = data.events.filter(({ kind }: { kind: string }) => kind === "ui");
  expect(changed.map(({ window }: { window: Window }) => window.desktop)).toEqual([undefined, "d1"]);
});

it("is stopped by the person's abort corner, not by its own", async () => {
  const count = { window: hidden.window.id, target: "Count" };
  await stage.xdotool("mousemove", 0, 0);
  expect(await refused(stage.client, "click", count)).toMatchObject({ code: "blocked", delivered: "no" });
  expect(await refused(stage.client, "launch", { command: "xterm", isolated: true })).toMatchObject({
    code: "blocked",
  });
  await stage.xdotool("mousemove", 700, 700);
  await ok(stage.client, "windows", { action: "maximize", window: hidden.window.id });
  await ok(stage.client, "move", { x: 0, y: 0 });
  await ok(stage.client, "click", count);
  await expect.poll(() => hidden.state()).toMatchObject({ count: 2 });
});

it("leaves no desktop after a launch that fails", async () => {
  const fails = (args: object) => refused(stage.client, "launch", { command: "no-such-program", ...args });
  expect(await fails({ isolated: true })).toMatchObject({ code: "not_found", delivered: "no" });
  expect(await fails({ width: 800 })).toMatchObject({ code: "invalid" });
  expect(await fails({ desktop: "d9" })).toMatchObject({ code: "not_found", candidates: ["main", "d1"] });
  expect(await desktops()).toHaveLength(1);
});

it("gives a browser a profile in the desktop's own folder", async () => {
  const browser = join(stage.product.home, "firefox");
  writeFileSync(browser, '#!/bin/sh\nprintf "%s\\n" "$@" >"$0.args"\nexec xterm\n', { mode: 0o755 });
  const { data } = await ok(stage.client, "launch", { command: browser, args: ["page.html"], desktop: "d1" });
  const profile = join(folderOf(data.pid), "state", "firefox");
  expect(readFileSync(`${browser}.args`, "utf8")).toBe(`--profile\n${profile}\npage.html\n`);
  expect(existsSync(profile)).toBe(true);
  await ok(stage.client, "windows", { action: "close", window: data.window.id });
});

it("ends with its last window, and what was meant for it reaches nobody else", async () => {
  const dir = folderOf(hidden.window.pid);
  expect(remains(dir).length).toBeGreaterThan(5);
  await ok(stage.client, "windows", { action: "close", window: hidden.window.id });
  await expect.poll(() => remains(dir)).toEqual([]);
  expect(await refused(stage.client, "type", { text: "stray" })).toMatchObject({ code: "stale", delivered: "no" });
  expect(await persons.state()).toMatchObject({ name: "", keys: [] });
});

it("has a limit, and all end with the daemon", async () => {
  const launch = { command: "sh", args: ["-c", "sleep 1000 & exec xterm"], isolated: true, width: 640, height: 480 };
  const dirs: string[] = [];
  while (dirs.length < MAX_ISOLATED) dirs.push(folderOf((await ok(stage.client, "launch", launch)).data.pid));
  expect(await refused(stage.client, "launch", launch)).toMatchObject({ code: "busy", delivered: "no" });
  await stage.client.close();
  await stage.product.cli(["stop"]);
  await expect.poll(() => dirs.flatMap(remains)).toEqual([]);
});

it("keeps a daemon without clients from ending, for as long as it is open", async () => {
  const product = await startProduct({ config: { idle_exit_s: 1 } });
  onTestFinished(() => product.stop());
  const client = await product.connect();
  // It closes by itself, well after the daemon's second without clients.
  const done = join(product.home, "done");
  const args = ["-e", "sh", "-c", 'until [ -e "$0.go" ]; do sleep 0.1; done; sleep 3; touch "$0"', done];
  await ok(client, "launch", { command: "xterm", args, isolated: true, width: 640, height: 480 });
  await client.close();
  writeFileSync(`${done}.go`, "");
  await expect.poll(product.log).toContain("Stopping: no clients");
  expect(existsSync(done)).toBe(true);
});

it("keeps a daemon without clients from ending while it holds the clipboard, too", async () => {
  const product = await startProduct({ env: stage.desktop.env, config: { idle_exit_s: 1, log_level: "debug" } });
  onTestFinished(() => product.stop());
  const client = await product.connect();
  await ok(client, "clipboard", { action: "set", text: "still here" });
  await client.close();
  await expect.poll(product.log).toContain("Staying without clients");
  const paste = stage.desktop.spawn("xclip", ["-selection", "clipboard", "-o"], { stdio: "pipe" });
  expect(await text(paste.stdout)).toBe("still here");
  stage.desktop.spawn("xclip", ["-quiet", "-selection", "clipboard", join(product.home, "config.json")]);
  await expect.poll(product.log).toContain("Stopping: no clients");
});
