/** Choosing from a combo box that has options only while it is open, on the desktop in memory. */
import { expect, it } from "vitest";
import { DeskError } from "../../../streams/errors.js";
import { useMemoryStage } from "../../support/memory/stage.js";
import { ok, refused } from "../../support/results.js";

const stage = useMemoryStage();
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
