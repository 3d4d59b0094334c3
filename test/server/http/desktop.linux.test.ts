import { readFileSync } from "node:fs";
import { afterAll, beforeAll, beforeEach, describe, expect, it, vi } from "vitest";
import type { Fixture } from "../../support/fixture.js";
import { ok, waitFor } from "../../support/results.js";
import { useLinuxStage } from "../../support/stage.js";
import { type Http, legacyClient, modernClient, startHttp, TOKEN } from "./rig.js";

const stage = useLinuxStage();
let http: Http;
let app: Fixture;
beforeAll(async () => {
  // The daemon must be one that the token's owner started.
  await stage.product.cli(["stop"]);
  http = await startHttp(stage.product, ["--structured"]);
  app = await stage.open("gtk3");
});
beforeEach(async () => {
  await app.send("reset");
  await waitFor(stage.client, { window: "Fixture", text: "Ready" });
});
afterAll(() => void http?.child.kill());

const activity = async () => (await ok(stage.client, "status")).data.activity.state;

describe.each([
  ["legacy", legacyClient],
  ["2026-07-28", modernClient],
])("a %s client", (_, connect) => {
  it("acts, and hears of changes", async () => {
    const { call, subscribe, updated } = await connect(http.url);
    await subscribe("deskwatch://map");
    await call("type", { window: "Fixture", target: "Name", text: "añ 日本 🙂" });
    expect((await app.state()).name).toBe("añ 日本 🙂");
    updated.mockClear();
    await app.send("status Changed");
    await expect.poll(() => updated.mock.lastCall?.[0].params.uri).toBe("deskwatch://map");
  });

  it("shares the queue with a stdio client, gets progress, and cancels its job", async () => {
    const { call } = await connect(http.url);
    const steps = [
      { tool: "wait_for", text: "Go", timeout_s: 25 },
      { tool: "click", target: 'button "Open dialog"' },
    ];
    const [cancel, onprogress] = [new AbortController(), vi.fn()];
    const job = call("steps", { window: "Fixture", steps }, { signal: cancel.signal, onprogress });
    await expect.poll(activity).toBe("running");
    const queued = ok(stage.client, "click", { window: "Fixture", target: 'button "Count"' });
    await expect.poll(() => onprogress.mock.calls.length).toBeGreaterThan(0);
    expect((await app.state()).count).toBe(0);
    cancel.abort();
    await expect(job).rejects.toThrow();
    await queued;
    await expect.poll(() => app.state()).toMatchObject({ count: 1, dialog: false });
  });
});

it("remembers a legacy session's window and cursor", async () => {
  const { call } = await legacyClient(http.url);
  await call("map", { window: "Fixture" });
  await call("click", { target: 'button "Count"' });
  await expect.poll(async () => (await app.state()).count).toBe(1);
  await app.send("status Changed by itself");
  await expect.poll(async () => (await call("watch")).text).toContain("Changed by itself");
  expect((await call("watch")).text).not.toContain("Changed by itself");
});

it("tells a request without a session which argument to pass", async () => {
  const { call } = await modernClient(http.url);
  const map = await call("map", { window: "Fixture", query: 'button "Count"' });
  for (const [tool, args] of Object.entries({
    type: { text: "a" },
    press: { keys: "a" },
    click: { target: "Count" },
  })) {
    const failure = JSON.parse((await call(tool, args)).text);
    expect(failure).toMatchObject({
      code: "invalid",
      delivered: "no",
      message: expect.stringContaining("Pass window"),
    });
  }
  const since = /Pass since: .*"(.+)"/.exec(JSON.parse((await call("watch")).text).message)?.[1];
  await call("click", { target: /(e\w+) button "Count"/.exec(map.text)?.[1] });
  await expect.poll(() => app.state()).toMatchObject({ count: 1, keys: [] });
  await expect.poll(async () => (await call("watch", { since })).text).toContain("Counted 1");
});

it("keeps the token from the daemon's environment, its helpers' and that of what it launches", async () => {
  const { call } = await modernClient(http.url);
  const launched = (await call("launch", { command: "xterm" })).data?.pid as number;
  const { daemon, helpers } = (await ok(stage.client, "status")).data;
  const environments = [{ pid: launched }, daemon, ...helpers].map(({ pid }) =>
    readFileSync(`/proc/${pid}/environ`, "utf8"),
  );
  process.kill(launched);
  for (const environment of environments) {
    expect(environment).toContain("DISPLAY=");
    expect(environment).not.toContain(TOKEN);
  }
});
