/** The work of keeping a mirror follows the change, not the window. */
import { describe, expect, it } from "vitest";
import { changesIn, cursorNow, elements, ok, refused, waitFor, watchUntil } from "../support/results.js";
import { useLinuxStage } from "../support/stage.js";

const stage = useLinuxStage();
const reads = async () => (await ok(stage.client, "status")).data.mirror;

describe.each(["gtk3", "chromium"] as const)("%s", (toolkit) => {
  it("re-reads at most 10 nodes for one rename among 2,000 controls", async () => {
    const fixture = await stage.open(toolkit, toolkit);
    await fixture.send("fill 2000");
    const buttons = () => elements(stage.client, { window: toolkit, query: "button Button", refresh: true });
    await expect.poll(async () => (await buttons()).length, { timeout: 60_000 }).toBe(2000);
    const rename = async (name: string) => {
      const since = await cursorNow(stage.client);
      await fixture.send(`rename 3 ${name}`);
      await watchUntil(stage.client, since, (all) => changesIn(all).some((change) => change.name === name));
    };
    // Once this has come through, so has all that the filling raised.
    await rename("First");
    const before = await reads();
    await rename("Second");
    const reread = (await reads()).nodes_reread - before.nodes_reread;
    expect(reread).toBeGreaterThan(0);
    expect(reread).toBeLessThanOrEqual(10);
    await fixture.stop();
  });
});

describe.each(["gtk3", "qt"] as const)("%s", (toolkit) => {
  it("reads a table of 100,000 rows by those in view, and leaves the application usable", async () => {
    const fixture = await stage.open(toolkit, toolkit);
    await fixture.send("table 100000");
    await waitFor(stage.client, { window: "Table", text: "Row 1" });
    const { data, text } = await ok(stage.client, "map", { window: "Table", limit: 20_000, include_offscreen: true });
    expect(data.total).toBeLessThan(500);
    expect(text).toContain("100000");
    const miss = await refused(stage.client, "click", { window: "Table", target: "Row 900" });
    expect(miss.message).toContain("scroll with until");
    await ok(stage.client, "scroll", { window: "Table", ticks: 20 });
    const rows = async () => (await elements(stage.client, { window: "Table", query: "Row" })).map(({ name }) => name);
    await expect.poll(rows).toContainEqual(expect.stringMatching(/^Row ([5-9]\d|\d{3})$/));
    await ok(stage.client, "click", { window: toolkit, target: "Count" });
    await expect.poll(async () => (await fixture.state()).count).toBe(1);
    await fixture.stop();
  });
});

it("ends a wait_for on a change that raises no event", async () => {
  const fixture = await stage.open("gtk3", "Silent");
  await ok(stage.client, "map", { window: "Silent", refresh: true });
  const before = await reads();
  const waiting = waitFor(stage.client, { window: "Silent", text: "Changed in silence" });
  await fixture.send("whisper Changed in silence");
  await waiting;
  const after = await reads();
  expect(after.nodes_reread, "no hint told of it").toBe(before.nodes_reread);
  await fixture.stop();
});

it("reads a page's group of 3,500 buttons by those in view, and says so", async () => {
  const fixture = await stage.open("chromium", "Crowded");
  await fixture.send("fill 3500");
  const map = async () => (await ok(stage.client, "map", { window: "Crowded", refresh: true })).text;
  await expect.poll(map, { timeout: 60_000 }).toMatch(/group "Dynamic" \(3500 rows.*\n.*"Button 0"/);
  await fixture.stop();
});
