/** Beginning and ending a recording of the person. */
import { filter, merge, Subscription, take, timer } from "rxjs";
import { DeskError, hasCode, messageOf } from "../../../../streams/errors.js";
import type { WindowInfo } from "../../../../streams/ports.js";
import { fold, quote } from "../../../../streams/text.js";
import { NEVER_ABORTED } from "../../../../streams/wait.js";
import { isCalled } from "../../../engine/desktops/levels.js";
import { askPerson } from "../../../engine/pipeline/asking.js";
import { Recorder } from "../../../engine/recorder/recorder.js";
import { windowLabel } from "../../../engine/render/lines.js";
import { notifyPerson } from "../../../engine/rules/notify.js";
import { HINTS_ONLY } from "../../../engine/windows/look.js";
import { ignores, windowNamed } from "../../../engine/windows/naming.js";
import type { ToolCall } from "../../kit/call.js";
import { guardWriting, type Saved, type Saving, saveTrail } from "./save.js";

const MAX_MS = 30 * 60_000;
const LABEL = { name: "recording", colour: 0xb91c1c };

/** The named windows, the dialogs and menus that their programs open, and for an application's name its new windows. */
function coverage(call: ToolCall, names: string[], named: WindowInfo[]): (window: WindowInfo) => boolean {
  const earlier = new Set(call.desktop.watcher.list.windows.map(({ id }) => id));
  const own = new Set(named.map(({ id }) => id));
  return (window) => {
    const { id, owner = "", kind, pid } = window;
    const isNew = !earlier.has(id);
    const isSubsidiary =
      own.has(owner) || (isNew && kind !== "normal" && owner === "" && named.some((each) => each.pid === pid));
    if (isSubsidiary || (isNew && names.some((name) => isCalled(window, name)))) own.add(id);
    return own.has(id) && !ignores(call, window);
  };
}

async function agreedWindows(call: ToolCall, names: string[]): Promise<WindowInfo[]> {
  await call.desktop.watcher.relist(call.signal);
  const named = names.map((name) => windowNamed(call, name));
  const titles = named.map(({ title, app }) => quote(title || app, 40)).join(", ");
  if (await askPerson(call, `May your keys and clicks in ${titles} be recorded?`)) return named;
  throw new DeskError("blocked", "The person does not want to be recorded.");
}

export async function record(asked: ToolCall, saving: Saving, names: string[]): Promise<Saved> {
  const { core, desktop } = asked;
  const { flows, clock } = core;
  const refuseSecond = (): void => {
    if (flows.recording)
      throw new DeskError("busy", `The flow ${quote(flows.recording.name)} is being recorded. Stop that first.`);
  };
  refuseSecond();
  guardWriting(asked, saving);
  const named = await agreedWindows(
    asked,
    names.filter((name) => fold(name) !== ""),
  );
  const life = new AbortController();
  const call = { ...asked, signal: life.signal };
  const { overlay } = desktop.backend;
  const held = new Subscription(() => life.abort());
  held.add(core.desktops.hold());
  const end = async (): Promise<void> => {
    held.unsubscribe();
    flows.recording = undefined;
    flows.changes$.next();
    await overlay.hide(LABEL.name, NEVER_ABORTED).catch(() => {});
  };
  let stopped: Promise<void> | undefined;
  let recorder: Recorder | undefined;
  const finish = async (inputs: Record<string, string> = {}): Promise<Saved> => {
    if (!recorder) throw new DeskError("busy", "The recording is still being set up. Stop it again in a moment.");
    const { trail } = recorder;
    stopped ??= recorder.stop().finally(() => overlay.hide(LABEL.name, NEVER_ABORTED).catch(() => {}));
    await stopped;
    const save = (given: Record<string, string>, notes?: string[]): Saved =>
      saveTrail(call, trail, { ...saving, inputs: given }, notes);
    try {
      return save({ ...saving.inputs, ...inputs });
    } catch (error) {
      // What the person has shown is not lost for a misspelt input.
      if (!hasCode(error, "invalid") || Object.keys({ ...saving.inputs, ...inputs }).length === 0) throw error;
      return save({}, [`it was saved without inputs: ${error.message}`]);
    } finally {
      await end();
    }
  };
  refuseSecond();
  flows.recording = { name: saving.name, finish };
  try {
    await Promise.all(named.map((window) => desktop.watcher.mirrors.use(window).ready(HINTS_ONLY, asked.signal)));
    // Nobody is recorded without the badge.
    const text = `deskwatch: recording ${quote(saving.name, 40)}. To end it: deskwatch flow stop`;
    await overlay.show(LABEL.name, { text, colour: LABEL.colour, unpictured: true }, asked.signal);
    recorder = new Recorder(call, coverage(call, names, named));
    held.add(() => recorder?.close());
    await recorder.start();
  } catch (error) {
    await end();
    throw error;
  }
  const paused$ = core.scheduler.activity$.pipe(filter(({ state }) => state === "paused"));
  const ending$ = merge(timer(MAX_MS, clock), paused$).pipe(take(1));
  const tell = (text: string): void => notifyPerson(call, "The recording has ended", text.split("\n")[0] as string);
  held.add(
    ending$.subscribe(
      () =>
        void finish().then(
          ({ text }) => tell(text),
          (error) => tell(messageOf(error)),
        ),
    ),
  );
  flows.changes$.next();
  const text = `recording the flow ${quote(saving.name)} in ${named.map(windowLabel).join(", ")}, for ${MAX_MS / 60_000} minutes at most. stop saves it`;
  return { text, data: { name: saving.name, recording: true } };
}
