/** Lists of steps, and the jobs of several clients. */
import { expect, it } from "vitest";
import { MAX_RUN_MS } from "../../../src/engine/scheduler/scheduler.js";
import { useMemoryStage } from "../../support/memory/stage.js";
import { changesIn, ok, refused } from "../../support/results.js";

const stage = useMemoryStage();
const window = "Fixture";
const state = () => stage.fixture.state();
const [count, locked] = ["Count", "Locked"].map((target) => ({ tool: "click", target }));

it("answers a list of steps with their net effect", async () => {
  const { data } = await ok(stage.client, "steps", { window, steps: [count, count, count] });
  expect([data.completed, (await state()).count]).toEqual([3, 3]);
  expect(changesIn(data.events)).toMatchObject([{ name: "Counted 3", was: { name: "Ready" } }]);
});

it("checks all steps before it runs the first", async () => {
  const failure = await refused(stage.client, "steps", { steps: [count, { tool: "press", keys: "ctrl+nokey" }] });
  expect(failure).toMatchObject({ code: "invalid", delivered: "no", completed: 0 });
  expect((await state()).count).toBe(0);
});

it("stops at a step that fails", async () => {
  const failure = await refused(stage.client, "steps", { steps: [count, locked, count] });
  expect(failure).toMatchObject({ code: "disabled", delivered: "yes", step_delivered: "no", completed: 1 });
  expect((await state()).count).toBe(1);
});

it("ends a job that outlasts its time, and runs the next", async () => {
  stage.fixture.later(0.6 * MAX_RUN_MS, () => stage.fixture.status.with({ name: "First" }));
  stage.fixture.later(1.2 * MAX_RUN_MS, () => stage.fixture.status.with({ name: "Second" }));
  const waits = ["First", "Second"].map((text) => ({ tool: "wait_for", text, timeout_s: 30 }));
  const failure = await refused(stage.client, "steps", { window, steps: [...waits, count] });
  expect(failure).toMatchObject({ code: "timeout", completed: 1 });
  await ok(stage.client, "click", { window, target: "Count" });
  expect((await state()).count).toBe(1);
});

it("never interleaves two clients' typing", async () => {
  const clients = [stage.client, await stage.connect()];
  const texts = ["a".repeat(450), "b".repeat(450)];
  await Promise.all(
    clients.map((client, at) => ok(client, "type", { window, target: "Notes", text: texts[at], method: "unicode" })),
  );
  expect([texts.join(""), texts.toReversed().join("")]).toContain((await state()).notes);
});

it("answers busy to the 17th job that would wait, and runs the 16", async () => {
  const holder = await stage.connect();
  const holding = ok(holder, "steps", { steps: [{ tool: "wait_for", window, text: "Go on", timeout_s: 30 }] });
  const activity = async () => (await ok(holder, "status")).data.activity;
  await expect.poll(activity).toMatchObject({ state: "running" });
  const waiting = Array.from({ length: 16 }, () => ok(stage.client, "click", { window, target: "Count" }));
  await expect.poll(activity).toMatchObject({ queued: 16 });
  expect(await refused(holder, "click", { window, target: "Count" })).toMatchObject({ code: "busy", delivered: "no" });
  await stage.fixture.send("status Go on");
  await Promise.all([holding, ...waiting]);
  expect((await state()).count).toBe(16);
});

it("gives a new dialog's map from a wait of its own, and leaves it to the diff among steps", async () => {
  await stage.fixture.send("dialog");
  const wait = { window: "Question" };
  const { data } = await ok(stage.client, "steps", { steps: [{ tool: "wait_for", ...wait }] });
  expect(data.results).toEqual([expect.not.objectContaining({ elements: expect.anything() })]);
  expect((await ok(await stage.connect(), "wait_for", wait)).text).toContain('button "Cancel"');
});

it("takes expect: dialog for a dialog of any title, and for nothing else", async () => {
  const click = { window, target: "Count", expect: "dialog" };
  expect((await refused(stage.client, "click", { ...click, timeout_s: 0 })).code).toBe("unverified");
  const clicked = ok(stage.client, "click", click);
  await expect.poll(async () => (await state()).count).toBe(2);
  await stage.fixture.send("dialog");
  expect((await clicked).data.verification).toBe("verified");
});
