import { expect, it, onTestFinished, vi } from "vitest";
import { StandInMimo } from "../../../adapters/mimo/stand-in.js";
import { useMemoryStage } from "../../support/memory/stage.js";
import { callerOf } from "../../support/product.js";

const stage = useMemoryStage({ mimo_follow_s: 0 });

it.each([
  ["pauses", "blocked", () => stage.core.scheduler.pause()],
  ["presses Escape", "cancelled", () => stage.desktop.person.tap("Escape")],
  ["goes to the corner", "blocked", () => stage.desktop.person.move({ x: 0, y: 0 })],
])("sends no turn if the person %s while the session's history is being read", async (_, code, halt) => {
  const mimo = await StandInMimo.start(stage.home);
  onTestFinished(() => mimo.close());
  mimo.onTurn = vi.fn();
  // The cursor is taken between the history and the turn.
  vi.spyOn(stage.core.mimo, "cursor").mockImplementation(halt);
  const logged = vi.spyOn(stage.core.actionLog, "write");
  const client = await stage.connect({ variables: { DESKWATCH_MIMO_DESCRIPTOR: mimo.descriptor } });
  // This call leaves the clock standing, which would not wait for the stand-in's socket.
  const turn = { session_id: "ses_stand_in", message: "Hi", model: "xiaomi/test" };
  expect((await callerOf(client)("mimo_send_message", turn)).error).toMatchObject({ code });
  expect(logged).toHaveBeenCalledWith(expect.objectContaining({ code, delivered: "no" }));
  expect(mimo.onTurn).not.toHaveBeenCalled();
});
