/** Saving what an agent has done, and running it again after the program has changed. */
import { describe, expect, it } from "vitest";
import { Field } from "../../../support/memory/field.js";
import { MemoryFixture } from "../../../support/memory/fixture.js";
import { useMemoryStage } from "../../../support/memory/stage.js";
import { button, Widget } from "../../../support/memory/widget.js";
import { Window } from "../../../support/memory/window.js";
import { elementNamed, ok, refused } from "../../../support/results.js";
import { saved } from "./scene.js";

const stage = useMemoryStage();
const call = (tool: string, args: object = {}) => ok(stage.client, tool, args);
const refOf = async (name: string) => (await elementNamed(stage.client, name)).ref;
const run = (args: object = {}) => stage.client.call("flow", { name: "job", ...args });
const state = () => stage.fixture.state();
const add = (...widgets: Widget[]) => stage.desktop.change(() => stage.fixture.window.root.children.push(...widgets));

async function restart(title?: string) {
  await stage.fixture.stop();
  stage.fixture = new MemoryFixture(stage.desktop, title);
}

describe("save", () => {
  it("has selectors for refs, effects as expect, and neither looks nor failures", async () => {
    await call("wait_for", { target: "Count" });
    await call("type", { target: await refOf("Name"), text: "Ada Lovelace" });
    await call("read");
    await refused(stage.client, "click", { target: "Nothing" });
    await call("steps", {
      steps: ["Agree", "Count", "Open dialog", "OK"].map((target) => ({ tool: "click", target })),
    });
    expect(await saved(stage.client, { inputs: { first: "Ada" } })).toEqual([
      { tool: "type", target: 'textbox "Name"', text: "{{first}} Lovelace" },
      { tool: "act", target: 'checkbox "Agree"', action: "check" },
      { tool: "click", target: 'button "Count"', expect: { target: '"Counted"…', text: "Counted", changed: true } },
      { tool: "click", target: 'button "Open dialog"', expect: { window: "Question" } },
      { tool: "click", target: 'button "OK"', closes: true },
    ]);
    await restart();
    stage.fixture.window.rect = { x: 300, y: 200, width: 700, height: 500 };
    expect((await run({ inputs: { first: "Zoë" } })).isError).toBe(false);
    expect(await state()).toMatchObject({ name: "Zoë Lovelace", agree: true, count: 1, answer: "ok" });
  });

  it("has only what was done since the last save, and loses nothing to a wrong input", async () => {
    await call("click", { target: "Count" });
    await saved(stage.client, { name: "first" });
    await call("type", { target: "Notes", text: "a {{b}} 10" });
    expect((await refused(stage.client, "flow", { action: "save", name: "job", inputs: { n: "1" } })).message).toMatch(
      /No step has the value/,
    );
    expect(await saved(stage.client, { inputs: { n: "10" } })).toMatchObject([{ text: "a {{{{b}} {{n}}" }]);
    await restart();
    await run({ inputs: { n: 7 } });
    expect(await state()).toMatchObject({ notes: "a {{b}} 7", count: 0 });
  });

  it.each([
    ["type", { target: "textbox password", text: "hunter2" }],
    ["act", { target: "textbox password", action: "set_value", value: "hunter2" }],
    ["press", { target: "textbox password", keys: "h u n t e r 2" }],
  ])("has a secret's name for a password that %s put in", async (tool, args) => {
    await call(tool, args);
    const { text, data } = await call("flow", { action: "save", name: "job" });
    expect(JSON.stringify(data)).not.toMatch(/h ?u ?n ?t/);
    expect(text).toContain('deskwatch secret set "job-password" --app "fixture"');
    await restart();
    stage.desktop.secrets.set("job-password", { value: "other", app: "fixture" });
    await run();
    expect((await state()).password).toBe("other");
  });

  it("has an element for a point, or a point of the element, which moves with it", async () => {
    await call("click", { x: 60, y: 270 });
    await call("click", { x: 70, y: 380 });
    expect(await saved(stage.client)).toMatchObject([
      { target: 'button "Count"' },
      { target: 'canvas "Canvas"', at: [20, 40] },
    ]);
    await restart();
    stage.fixture.window.rect.x = 400;
    await run();
    expect((await state()).pointer).toContainEqual(expect.objectContaining({ type: "down", x: 20, y: 40 }));
    stage.fixture.canvas.rect.width = 100;
    expect((await run({ from: "2" })).error).toMatchObject({ step_delivered: "no", there: ["100x160"] });
  });

  it("says what it has left out", async () => {
    const client = await stage.connect({ tools: "core,automate,cvision" });
    await refused(client, "click", { window: "Fixture", target: "Count", expect: "Never" });
    await ok(client, "window_type", { window_id: `0x${Number(stage.fixture.window.id).toString(16)}`, text: "x" });
    await ok(client, "click", { window: "Fixture", target: "Count" });
    expect((await ok(client, "flow", { action: "save", name: "job" })).data.notes).toEqual([
      "left out: a step that failed after it had sent input (1)",
      "left out: window_type, which can't be a step (1)",
    ]);
  });

  it("shows a confined connection no flow of another application", async () => {
    await call("click", { target: "Count" });
    await saved(stage.client);
    const client = await stage.connect({ only: "other" });
    expect([(await ok(client, "flow")).text, (await client.listPrompts()).prompts]).toEqual(["no flows", []]);
    for (const action of ["show", "run"])
      expect(await refused(client, "flow", { action, name: "job" })).toMatchObject({ code: "blocked" });
  });
});

describe("a saved step", () => {
  const pressed: string[] = [];
  const pressable = (name: string, id: string, y = 0) => button(name, [400, 200 + y, 90, 20], () => pressed.push(id));
  const group = (name: string, ...children: Widget[]) =>
    new Widget("group", name, [400, 200, 200, 200]).with({ children });
  const row = (name: string, y: number) =>
    new Widget("row", "", [400, 200 + y, 200, 20]).with({
      children: [new Widget("cell", name, [500, 200 + y, 90, 20]), pressable("Delete", name, y)],
    });
  const table = (...names: string[]) =>
    new Widget("table", "People", [400, 200, 200, 200]).with({ children: names.map((name, at) => row(name, 20 * at)) });
  const text = (name: string) => new Widget("text", name, [500, 300, 90, 20]);

  async function replay(first: Widget[], target: string, second: Widget[], inputs?: object, others?: object) {
    add(...first);
    await call("click", { window: "Fixture", target });
    await saved(stage.client, { inputs });
    await restart();
    add(...second);
    pressed.length = 0;
    const { error } = await run({ inputs: others });
    return error ? { pressed, stopped: error.step_delivered } : { pressed };
  }
  const STOPS = { pressed: [], stopped: "no" };

  it.each([
    ["renamed", () => [pressable("Send now", "other")], STOPS],
    ["removed", () => [], STOPS],
    [
      "doubled beside itself",
      () => [group("Order", text("Ready?"), pressable("Send", "own"), pressable("Send", "twin", 20))],
      STOPS,
    ],
    [
      "doubled with its group",
      () => [1, 2].map((n) => group("Order", text("Ready?"), pressable("Send", `${n}`, 20 * n))),
      STOPS,
    ],
    [
      "doubled elsewhere",
      () => [
        group("Chat", text("Hello"), pressable("Send", "twin", 20), text("Bye")),
        group("Order", text("Ready?"), pressable("Send", "own")),
      ],
      { pressed: ["own"] },
    ],
    ["only elsewhere", () => [group("Chat", text("Hello"), pressable("Send", "twin"))], STOPS],
  ])("is right or stops where its button is %s", async (_, changed, outcome) => {
    expect(await replay([group("Order", text("Ready?"), pressable("Send", "own"))], "Send", changed())).toEqual(
      outcome,
    );
  });

  it("follows its row among new ones, also if that was the only one", async () => {
    expect(await replay([table("Ann")], "Delete", [table("Bo", "Cy", "Ann")], { who: "Ann" }, { who: "Cy" })).toEqual({
      pressed: ["Cy"],
    });
  });

  it("stops where only another row is left", async () => {
    expect(await replay([table("Ann")], "Delete", [table("Anna")])).toEqual(STOPS);
  });

  it("stops where one of several alike has gone", async () => {
    const alike = (...ids: string[]) => ids.map((id, at) => pressable("More", id, 20 * at));
    expect(await replay(alike("a", "b", "c"), "More #2", alike("a", "c"))).toEqual(STOPS);
  });

  it("finds a renamed field by its id", async () => {
    const field = (name: string) => new Field(name, [400, 200, 90, 20]).with({ told: { automationId: "mail" } });
    add(field("Email"));
    await call("type", { target: "Email", text: "a@b" });
    await saved(stage.client);
    await restart();
    const renamed = field("E-mail address");
    add(renamed);
    await run();
    expect(renamed.value).toBe("a@b");
  });

  it("waits for a slow program, and stops in a window with another title until that is named", async () => {
    await call("click", { target: "Count" });
    await saved(stage.client);
    await restart("Thesis");
    expect((await run()).error).toMatchObject({
      code: "not_found",
      delivered: "no",
      there: [expect.stringContaining("Thesis")],
    });
    await run({ window: "Thesis" });
    expect((await state()).count).toBe(1);
    await restart("*Fixture 2");
    stage.fixture.count.hidden = true;
    stage.fixture.later(9000, () => stage.fixture.count.with({ hidden: false }));
    await run();
    expect((await state()).count).toBe(1);
  });

  function warn(title: string, words: string) {
    const { fixture, desktop } = stage;
    const content = [
      new Widget("text", words, [10, 10, 220, 30]),
      button("OK", [10, 60, 100, 30], () => pressed.push("OK")),
    ];
    desktop.activate(new Window(fixture, title, { x: 200, y: 200, width: 240, height: 100 }, content, fixture.window));
  }

  it.each([
    ["Warning", "Proceed with the test?"],
    ["Question", "Delete all your files?"],
  ])("answers no dialog %s that says %s", async (title, words) => {
    await call("click", { target: "Open dialog" });
    await call("click", { target: "OK" });
    await saved(stage.client);
    await restart();
    pressed.length = 0;
    stage.fixture.window.root.children.find(({ name }) => name === "Open dialog").onClick = () => warn(title, words);
    expect([(await run()).isError, pressed]).toEqual([true, []]);
  });

  it("stops at a dialog that comes between two steps, or after the last", async () => {
    await call("click", { target: "Agree" });
    await call("press", { keys: "Enter" });
    await saved(stage.client);
    for (const step of ["1", "2"]) {
      await restart();
      pressed.length = 0;
      const { agree, window } = stage.fixture;
      window.focus = stage.fixture.name;
      if (step === "1") warn("Error", "The disk is full.");
      else stage.fixture.name.onEnter = () => warn("Error", "The disk is full.");
      const { error } = await run();
      expect([error.step, error.there, pressed, agree.checked]).toEqual([
        step,
        expect.arrayContaining([expect.stringContaining("disk is full")]),
        [],
        step === "2",
      ]);
    }
  });

  it("sends no keys where the focus is another", async () => {
    await call("press", { keys: "Enter" });
    await saved(stage.client);
    await restart();
    stage.fixture.window.focus = stage.fixture.count;
    expect([(await run()).error.step_delivered, (await state()).count]).toEqual(["no", 0]);
  });

  it("stops where its effect is another", async () => {
    await call("click", { target: "Count" });
    await call("click", { target: "Agree" });
    await saved(stage.client);
    await restart();
    stage.fixture.count.onClick = () => stage.fixture.status.with({ name: "Out of stock" });
    expect([(await run()).error.changed, (await state()).agree]).toEqual([
      expect.arrayContaining([expect.stringContaining("Out of stock")]),
      false,
    ]);
  });

  it("does not take the last run's answer for its own", async () => {
    await call("click", { target: "Count" });
    await saved(stage.client);
    const { fixture } = stage;
    const counting = fixture.count.onClick;
    fixture.count.onClick = () => fixture.later(4000, counting);
    await run();
    expect((await state()).count).toBe(2);
  });
});
