import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Subject } from "rxjs";
import { expect, it, onTestFinished, vi } from "vitest";
import { StandInMimo } from "../../../adapters/mimo/stand-in.js";
import { settingsSchema } from "../../../src/base/config/settings.js";
import { sendMessage } from "../../../src/tools/mimo/send.js";

it.each([
  ["pauses", "blocked", ({ scheduler }) => Object.assign(scheduler, { paused: true })],
  ["presses Escape", "cancelled", ({ person }) => person.escapes$.next()],
  ["goes to the corner", "blocked", ({ pointer }) => Object.assign(pointer, { x: 0, y: 0 })],
])("sends no turn if the person %s while the session's history is being read", async (_, code, halt) => {
  const folder = mkdtempSync(join(tmpdir(), "deskwatch-mimo-"));
  const mimo = await StandInMimo.start(folder);
  onTestFinished(async () => {
    await mimo.close();
    rmSync(folder, { recursive: true });
  });
  mimo.onTurn = vi.fn();
  const world = { scheduler: { paused: false }, person: { escapes$: new Subject() }, pointer: { x: 50, y: 50 } };
  const monitors = async () => [{ primary: true, rect: { x: 0, y: 0, width: 800, height: 600 } }];
  const desktops = { main: { backend: { input: { state: async () => world }, windows: { monitors } } } };
  // The cursor is taken between the history and the turn.
  const core = { ...world, desktops, mimo: { cursor: () => halt(world) }, clock: Date, actionLog: { write() {} } };
  const settings = { ...settingsSchema.parse({}), mimo_follow_s: 0, mimo_descriptor: join(folder, "desktop-api.json") };
  const args = { session_id: "ses_stand_in", message: "Hi", model: "xiaomi/test" };
  const call = { core, session: { settings: () => settings }, signal: new AbortController().signal };
  await expect(sendMessage.run(args, call)).rejects.toMatchObject({ code, delivered: "no" });
  expect(mimo.onTurn).not.toHaveBeenCalled();
});
