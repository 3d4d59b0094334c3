/** Applications that stop, and parts of our own that die. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { expect, it, onTestFinished } from "vitest";
import { isAlive } from "../../src/base/home.js";
import { cursorNow, elementNamed, ok, ourPids, refused, waitFor, watchUntil } from "../support/results.js";
import { useLinuxStage } from "../support/stage.js";

const stage = useLinuxStage();

it.each(["qt", "chromium"] as const)(
  "gives up on a stopped %s program, after answering for another",
  async (toolkit) => {
    const [stopped, healthy] = [await stage.open(toolkit, "Stopped"), await stage.open("gtk3", "Healthy")];
    const { pid } = (await ok(stage.client, "map", { window: "Stopped" })).data.window;
    process.kill(pid, "SIGSTOP");
    try {
      const order: string[] = [];
      const hung = Array.from({ length: 20 }, () =>
        ok(stage.client, "map", { window: "Stopped" }).finally(() => order.push("stopped")),
      );
      await ok(stage.client, "map", { window: "Healthy" }).finally(() => order.push("healthy"));
      for (const { data, text } of await Promise.all(hung)) {
        expect(data.stale).toBe(true);
        expect(text).toContain('button "Count"');
      }
      expect(order[0]).toBe("healthy");
      const failure = await refused(stage.client, "click", { window: "Stopped", target: "Count" });
      expect(failure).toMatchObject({ code: "unresponsive", delivered: "no" });
      await ok(stage.client, "click", { window: "Healthy", target: "Count" });
      await expect.poll(async () => (await healthy.state()).count).toBe(1);
    } finally {
      process.kill(pid, "SIGCONT");
    }
    await expect.poll(async () => (await ok(stage.client, "map", { window: "Stopped" })).data.stale).toBe(false);
    expect((await stopped.state()).count).toBe(0);
    await Promise.all([stopped.stop(), healthy.stop()]);
  },
);

it("lets no key repeat while the daemon stalls for longer than the keyboard's delay", async () => {
  const fixture = await stage.open("gtk3");
  const notes = async () => (await fixture.state()).notes;
  const pid = stage.product.daemonPid();
  const pressing = ok(stage.client, "press", { window: "Fixture", target: "Notes", keys: "a b ".repeat(50) });
  for (const typed of [1, 20, 40, 60, 80]) {
    await expect.poll(async () => (await notes()).length, { interval: 1 }).toBeGreaterThanOrEqual(typed);
    process.kill(pid, "SIGSTOP");
    await delay(800).finally(() => process.kill(pid, "SIGCONT"));
  }
  await pressing;
  await expect.poll(notes).toBe("ab".repeat(50));
  await fixture.stop();
});

it("loses only the call in flight to a killed daemon, and leaves no button down and no helper", async () => {
  const fixture = await stage.open("gtk3");
  const { ref, rect } = await elementNamed(stage.client, "Canvas", { window: "Fixture", rects: true });
  const [since, before] = [await cursorNow(stage.client), await ourPids(stage.client)];
  const presses = async () => (await fixture.state()).pointer.map(({ type }) => type).filter((type) => type !== "move");
  const dragging = refused(stage.client, "drag", { target: ref, to_x: rect?.x, to_y: rect?.y, duration_ms: 20_000 });
  await expect.poll(presses).toEqual(["down"]);
  process.kill(before[0] as number, "SIGKILL");
  expect(await dragging).toMatchObject({ code: "interrupted", delivered: "unknown" });
  await expect.poll(presses).toEqual(["down", "up"]);
  await expect.poll(() => before.filter(isAlive)).toEqual([]);

  await ok(stage.client, "click", { window: "Fixture", target: "Count", route: "foreground" });
  await expect.poll(async () => (await fixture.state()).count).toBe(1);
  expect((await ok(stage.client, "watch", { since })).data.reset).toBe(true);
  expect(await refused(stage.client, "click", { target: ref })).toMatchObject({ code: "stale", delivered: "no" });
  await fixture.stop();
});

it("tells of the focus while a terminal prints 100,000 lines and more, and then has its last line", async () => {
  const fixture = await stage.open("gtk3");
  onTestFinished(fixture.stop);
  const [script, enough] = [join(stage.desktop.dir, "flood.sh"), join(stage.desktop.dir, "enough")];
  writeFileSync(
    script,
    `echo ready; read go; seq 100000; until [ -e "${enough}" ]; do seq 1000; done; echo over; read go`,
  );
  const args = ["--no-remote", "--title=Flood", "-e", "sh", script];
  const { pid } = (await ok(stage.client, "launch", { command: "lxterminal", args })).data;
  onTestFinished(() => void process.kill(pid, "SIGKILL"));
  const terminal = { window: "Flood", target: "terminal" };
  const shown = async () => (await ok(stage.client, "read", terminal)).data.text;
  await waitFor(stage.client, terminal);
  await expect.poll(shown).toContain("ready");
  const [ours, since] = [await ourPids(stage.client), await cursorNow(stage.client)];
  await stage.xdotool("key", "Return");
  await watchUntil(stage.client, since, (events) => events.length > 0, { kinds: ["ui"], window: "Flood" });

  await stage.xdotool("search", "--onlyvisible", "--name", "^Fixture$", "windowactivate");
  const toFixture = (events) => events.some(({ window }) => window.title === "Fixture");
  await watchUntil(stage.client, since, toFixture, { kinds: ["focus"] });
  await ok(stage.client, "click", { window: "Fixture", target: "Count" });
  await expect.poll(async () => (await fixture.state()).count).toBe(1);

  writeFileSync(enough, "");
  await expect.poll(shown).toMatch(/\nover\s*$/);
  expect(await ourPids(stage.client)).toEqual(ours);
});

it("tells of the focus in a flood of changes, and leaves nothing running after a stop in it", async () => {
  const fixture = await stage.open("gtk3");
  const ours = await ourPids(stage.client);
  let flooding = true;
  const flood = async () => {
    for (let count = 0; flooding; count++) await fixture.send(`status ${count}`);
  };
  const flooded = flood();
  const since = await cursorNow(stage.client);
  await fixture.send("dialog");
  const toDialog = (events) => events.some(({ window }) => window.title === "Question");
  await watchUntil(stage.client, since, toDialog, { kinds: ["focus"] });
  const logged = stage.product.log().length;
  expect((await stage.product.cli(["stop"])).code).toBe(0);
  expect(ours.filter(isAlive)).toEqual([]);
  expect(stage.product.log().slice(logged)).not.toMatch(/SIGABRT|SIGSEGV|FATAL/);
  flooding = false;
  await flooded;
});
