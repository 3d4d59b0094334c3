/** Choosing options and setting values, on the desktop in memory. */
import { expect, it } from "vitest";
import { tellsOf } from "../../../src/engine/actions/options.js";
import { DeskError } from "../../../streams/errors.js";
import { Field } from "../../support/memory/field.js";
import { useMemoryStage } from "../../support/memory/stage.js";
import { button, Widget } from "../../support/memory/widget.js";
import { ok, refused } from "../../support/results.js";
import { useScene } from "./scene.js";

const stage = useMemoryStage();
const { clicked, keys, place, pressable, show } = useScene(stage);
const window = "Fixture";
const choice = { window: "Fixture", target: "Colour", action: "select" };

/** Takes the box's options away until it is expanded. `failures` are thrown in place of expanding or collapsing. */
function fillOnlyWhileOpen(failures: { expand?: DeskError; collapse?: DeskError } = {}) {
  const { colour } = stage.fixture;
  const options = colour.children.splice(0);
  const port = stage.backend.accessibility;
  const { perform } = port;
  port.perform = async (window, id, operation, signal) => {
    if (operation.kind !== "expand" && operation.kind !== "collapse") return perform(window, id, operation, signal);
    if (failures[operation.kind]) throw failures[operation.kind];
    stage.desktop.change(() => colour.with({ children: operation.kind === "expand" ? options : [] }));
  };
  return { isOpen: () => colour.children.length > 0 };
}

it("opens the box, chooses, and closes it", async () => {
  const box = fillOnlyWhileOpen();
  await ok(stage.client, "act", { ...choice, value: "Blue" });
  expect([(await stage.fixture.state()).colour, box.isOpen()]).toEqual(["Blue", false]);
});

it("has delivered nothing if the option is missing and the box is closed again", async () => {
  const box = fillOnlyWhileOpen();
  const failure = await refused(stage.client, "act", { ...choice, value: "Mauve" });
  expect([failure.code, failure.delivered, box.isOpen()]).toEqual(["not_found", "no", false]);
});

it("has delivered something if the box stays open", async () => {
  const box = fillOnlyWhileOpen({ collapse: new DeskError("unsupported", "No collapse.", { delivered: "no" }) });
  const failure = await refused(stage.client, "act", { ...choice, value: "Mauve" });
  expect([failure.code, failure.delivered, box.isOpen()]).toEqual(["not_found", "yes", true]);
});

it("doesn't know what it has delivered if the application hangs as it opens the box", async () => {
  fillOnlyWhileOpen({ expand: new DeskError("unresponsive", "No answer.") });
  const failure = await refused(stage.client, "act", { ...choice, value: "Blue" });
  expect([failure.code, failure.delivered]).toEqual(["unresponsive", "unknown"]);
});

it("takes no option whose number only begins as the one asked for", async () => {
  stage.desktop.change(() => stage.fixture.colour.children[2].with({ name: "Invoice 70" }));
  expect(await refused(stage.client, "act", { ...choice, value: "Invoice 7" })).toMatchObject({ code: "not_found" });
});

it.each([
  ["Status: Active ▾", "Active", true],
  ["Ann", "Ann ann@example.org", true],
  ["Inactive", "Active", false],
  ["Not active", "Active", false],
  ["Paris", "Paris, Texas", false],
])("the text %j tells of the option %j: %s", (text, name, tells) => {
  expect(tellsOf(text, name, [name, "Not active", "Paris, France"])).toBe(tells);
});

it("doesn't verify a choice by a button that says what it said before", async () => {
  const option = new Widget("menuitem", "Active", place(1)).with({ actions: ["invoke"], hidden: true });
  option.onClick = () => option.with({ hidden: true });
  show(
    button("Active users", place(0), () => option.with({ hidden: false })).with({ told: { states: ["haspopup"] } }),
    option,
  );
  const { data } = await ok(stage.client, "act", { ...choice, target: "Active users", value: "Active" });
  expect(data.verification).toBe("not_performed");
});

it("clicks nothing for a date but what may open a calendar", async () => {
  show(new Field("Due", place(0)), pressable("Delete", 1), pressable("Clear date", 2), pressable("Choose date", 3));
  const set = (target: string) =>
    refused(stage.client, "act", { window, target, action: "set_value", value: "2027-03-09" });
  for (const target of ["Agree", "Delete", "Clear date"])
    expect(await set(target)).toMatchObject({ code: "unsupported", delivered: "no" });
  expect(await set("Choose date")).toMatchObject({ code: "not_found", delivered: "yes" });
  expect([clicked, (await stage.fixture.state()).agree]).toEqual([["Choose date"], false]);
});

it("picks a date from a combo box of dates", async () => {
  stage.fixture.colour.children[2].name = "2027-03-09";
  stage.fixture.colour.children[2].onClick = () => stage.fixture.colour.with({ value: "2027-03-09" });
  fillOnlyWhileOpen();
  await ok(stage.client, "act", { ...choice, action: "set_value", value: "2027-03-09" });
  expect(stage.fixture.colour.value).toBe("2027-03-09");
});

it("sets the slider, where its label has the better name", async () => {
  stage.desktop.change(() => stage.fixture.volume.with({ name: "Volume in percent" }));
  show(new Widget("text", "Volume", place(0)));
  await ok(stage.client, "act", { window, target: "Volume", action: "set_value", value: 30 });
  expect(stage.fixture.volume.value).toBe("30");
});

it("sets a field to a long JSON array as text", async () => {
  const value = JSON.stringify(Array.from({ length: 101 }, (_, at) => at));
  await ok(stage.client, "act", { window, target: "Notes", action: "set_value", value });
  expect(stage.fixture.notes.value).toBe(value);
});

it.each([
  ["de", 2.5, 2, "verified"],
  ["de", 2, 2.5, "verified"],
  ["de", 2.5, 2.5, "preexisting"],
  ["de", 2, 2500, "verified"],
  ["en", 2500, 2, "verified"],
  ["en", 2, 2500, "verified"],
  ["fr", 2, 12500.5, "verified"],
])("reads a spin button in %s that goes from %d to %d", async (language, from, to, verification) => {
  let held = from;
  const spin = new Widget("spinbutton", "Price", place(0)).with({ actions: ["set_value"] });
  spin.onSetValue = (value) => {
    held = Number(value);
    spin.value = held.toLocaleString(language);
  };
  spin.onSetValue(`${from}`);
  show(spin);
  const { data } = await ok(stage.client, "act", { window, target: "Price", action: "set_value", value: to });
  expect([data.verification, held]).toEqual([verification, to]);
});

it("gives a field its text back, or else tells it, if picking a suggestion fails halfway", async () => {
  const { name } = stage.fixture;
  const args = { window, target: 'textbox "Name"', action: "select", value: "Oslo" };
  const suggestion = pressable("Oslo", 0, "listitem").with({ hidden: true });
  show(suggestion, pressable("Banner", 0));
  stage.desktop.change(() => name.put("Rome"));
  name.onEdit = () => suggestion.with({ hidden: name.value !== "Oslo" });
  expect((await refused(stage.client, "act", args)).code).toBe("covered");
  expect(name.value).toBe("Rome");
  name.onEdit = () => stage.fixture.later(500, () => stage.desktop.person.tap("Escape"));
  expect(await refused(stage.client, "act", args)).toMatchObject({ code: "cancelled", was: "Rome" });
});

it("types into a canvas that takes clicks, and not into a button", async () => {
  const board = pressable("Board", 0, "canvas").with({ focusable: true, told: { states: ["clickable"] } });
  show(board);
  await ok(stage.client, "type", { window, target: "Board", text: "go" });
  expect((await refused(stage.client, "type", { window, target: "Count", text: "no" })).code).toBe("invalid");
  expect([keys, stage.fixture.window.focus, clicked]).toEqual([["g", "o"], board, []]);
});
