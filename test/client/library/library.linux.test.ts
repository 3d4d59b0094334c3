import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { filter, firstValueFrom, lastValueFrom, toArray } from "rxjs";
import { beforeAll, beforeEach, expect, it, onTestFinished } from "vitest";
import { type ConnectOptions, connect, DeskError } from "../../../src/client/library/index.js";
import type { Fixture } from "../../support/fixture.js";
import { useLinuxStage } from "../../support/stage.js";

const stage = useLinuxStage();
let app: Fixture;
beforeAll(async () => {
  app = await stage.open("gtk3");
});
beforeEach(() => app.send("reset"));

async function open(options?: ConnectOptions) {
  const desk = await connect({ env: { ...stage.desktop.env, DESKWATCH_HOME: stage.product.home }, ...options });
  onTestFinished(desk.close);
  return desk;
}

it("has an example that answers a dialog, and ends with Ctrl+C", async () => {
  const example = fileURLToPath(new URL("../../../examples/answer-dialog.mjs", import.meta.url));
  const env = { DESKWATCH_HOME: stage.product.home };
  const child = stage.desktop.spawn(process.execPath, [example, "Question", "OK"], { env, stdio: "pipe" });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream?.on("data", (text) => {
      output += text;
    });
  }
  await expect.poll(() => output).toContain("Waiting");
  await app.send("dialog");
  await expect.poll(() => output).toContain("Pressed OK.");
  await expect.poll(() => app.state()).toMatchObject({ answer: "ok", dialog: false });
  child.kill("SIGINT");
  expect(await once(child, "exit")).toEqual([0, null]);
});

it("streams what follows a subscription, and nothing from before", async () => {
  const desk = await open();
  await desk.call("type", { window: "Fixture", target: "Name", text: "before" });
  const activity = firstValueFrom(desk.activity$);
  const counted = firstValueFrom(
    desk.ui$.pipe(filter(({ changes }) => changes.some(({ name }) => name === "Counted 1"))),
  );
  const { cursor } = await desk.call("click", { target: 'button "Count"' });
  await expect.poll(() => app.state()).toMatchObject({ name: "before", count: 1 });
  expect((await activity).tool).toBe("click");
  expect((await counted).window.title).toBe("Fixture");

  await desk.call("act", { target: "Agree", action: "check" });
  const later = desk.watch({ kinds: ["activity"], since: cursor }).pipe(filter(({ tool }) => tool === "act"));
  expect(await firstValueFrom(later)).toMatchObject({ kind: "activity" });
});

it("gives the time spent in each application, for the past and as it runs", async () => {
  const desk = await open();
  await desk.call("windows", { action: "focus", window: "Fixture" });
  const { active_window } = await desk.call("status");
  await stage.xdotool("mousemove", 700, 700, "mousemove", 710, 710);
  const running = await firstValueFrom(desk.timeSpent$.pipe(filter(({ apps }) => apps.length > 0)));
  expect(running.apps).toMatchObject([{ app: active_window.app }]);
  expect((await desk.timeSpent({ since: "10m" })).apps).toMatchObject([{ app: active_window.app }]);
  await expect(desk.timeSpent({ since: "10" })).rejects.toMatchObject({ code: "invalid" });
});

it("gives results as data, and failures as errors", async () => {
  const desk = await open({ readOnly: true });
  const { image, width } = await desk.call("shot", { window: "Fixture", format: "png", max_width: 200 });
  expect([width, image.mimeType, image.data[1]]).toEqual([200, "image/png", "P".charCodeAt(0)]);
  const refusal = await desk.call("click", { window: "Fixture", target: "Count" }).catch((error) => error);
  expect(refusal).toBeInstanceOf(DeskError);
  expect(refusal).toMatchObject({ code: "blocked", delivered: "no" });
  await expect(open({ tools: "nothing" })).rejects.toThrow("no toolset");
});

it("cancels a call by its signal, and all by closing", async () => {
  const desk = await open();
  const events = lastValueFrom(desk.mimo$.pipe(toArray()));
  const cancel = new AbortController();
  const [one, other] = [cancel, {}].map((options) => desk.call("wait_for", { text: "Never", timeout_s: 50 }, options));
  await desk.call("status");
  cancel.abort();
  await expect(one).rejects.toMatchObject({ code: "cancelled" });
  desk.close();
  await expect(other).rejects.toMatchObject({ code: "cancelled" });
  expect(await events).toEqual([]);
  await expect(desk.call("status")).rejects.toThrow("closed");
});

it("goes on after the daemon is killed, says so, and completes when that is stopped", async () => {
  const desk = await open();
  const titles: string[] = [];
  const ended = desk.windows$.forEach(({ window }) => void titles.push(window.title));
  const gap = firstValueFrom(desk.gaps$);
  process.kill((await desk.call("status")).daemon.pid, "SIGKILL");
  expect(await gap).toMatchObject({ reset: true });
  await desk.call("windows");
  await app.send("dialog");
  await expect.poll(() => titles).toContain("Question");
  await stage.product.cli(["stop"]);
  await ended;
});
