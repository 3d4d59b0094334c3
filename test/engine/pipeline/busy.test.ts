/** A step that keeps its program busy for longer than a call waits for an answer. */
import { expect, it } from "vitest";
import { useMemoryStage } from "../../support/memory/stage.js";
import { useScene } from "../actions/scene.js";

const stage = useMemoryStage();
const { pressable, show } = useScene(stage);

it.each([
  [6000, undefined, 1],
  [30_000, "unresponsive", 0],
])("waits with the next step while it is silent for %i ms, up to a limit", async (ms, code, count) => {
  show(pressable("Sort", 0).with({ onClick: () => void stage.fixture.send(`hang ${ms}`) }));
  const steps = ["Sort", "Count"].map((target) => ({ tool: "click", target }));
  const { error } = await stage.client.call("steps", { window: "Fixture", steps });
  expect([error?.code, (await stage.fixture.state()).count]).toEqual([code, count]);
});
