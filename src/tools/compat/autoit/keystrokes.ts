/** Delivers what Send's text says: by the real keyboard, or as messages to a control. */
import type { Recipient } from "../../../../streams/background.js";
import { DeskError } from "../../../../streams/errors.js";
import { modifierOf } from "../../../../streams/keys.js";
import type { Key, WindowInfo } from "../../../../streams/ports.js";
import { sleep } from "../../../../streams/wait.js";
import type { Call } from "../../../engine/call/call.js";
import { guardDesktop, guardHandsOff, guardHost, guardKeys } from "../../../engine/pipeline/guards.js";
import { type Stage, send } from "../../../engine/pipeline/stage.js";
import { windowLabel } from "../../../engine/render/lines.js";
import { CHUNK, typingMs } from "../../../engine/typing/pens.js";
import { refuseIgnored } from "../../../engine/windows/naming.js";
import { DEFAULTS, optionsOf, requireInTime } from "./options.js";
import { requireAllowed } from "./permission.js";
import { keyFor, parseSend, type Stroke } from "./send-syntax.js";

/** What the checks around one key are reckoned to cost. */
const KEY_MS = 20;

/** A key, or a chunk of text, with the keys that earlier steps have left down. */
type Step = Stroke & { under: Key[] };

export function readKeys(text: string, mode: number): Stroke[] {
  if (mode !== 0 && mode !== 1) throw new DeskError("invalid", "mode is 0, or 1 to send the text as it is.");
  return parseSend(text, mode === 1);
}

/** Checks the whole sequence, so that a refusal sends nothing. `held` is down already. */
export function toSteps(call: Call, strokes: Stroke[], held: Key[]): Step[] {
  const { SendKeyDelay, SendKeyDownDelay } = optionsOf(call);
  const steps: Step[] = [];
  let under = held;
  let ms = 0;
  const add = (stroke: Stroke): void => {
    ms += SendKeyDelay + ("text" in stroke ? typingMs(stroke.text) : KEY_MS + SendKeyDownDelay);
    requireInTime(ms, "Send it in parts, or use clipPut and ^v.");
    steps.push({ ...stroke, under });
    if (!("key" in stroke)) return;
    if (stroke.only !== "up") guardKeys(call, [...under, ...stroke.modifiers, stroke.key]);
    if (stroke.key === "Sleep") requireAllowed(call, "allow_shutdown");
    under = [...under.filter((key) => key !== stroke.key), ...(stroke.only === "down" ? [stroke.key] : [])];
  };
  for (const stroke of strokes) {
    if (!("text" in stroke)) add(stroke);
    else if (under.some(modifierOf) || SendKeyDownDelay > DEFAULTS.SendKeyDownDelay) {
      for (const character of stroke.text) add(keyFor(character, []));
    } else {
      const parts = SendKeyDelay > DEFAULTS.SendKeyDelay ? stroke.text : (stroke.text.match(CHUNK) ?? []);
      for (const text of parts) add({ text });
    }
  }
  return steps;
}

async function inTurn(
  stage: Stage,
  steps: Step[],
  deliver: (step: Step, before?: Step) => Promise<void>,
): Promise<void> {
  for (const [at, step] of steps.entries()) {
    if (at > 0) await sleep(optionsOf(stage).SendKeyDelay, stage.core.clock, stage.signal);
    await deliver(step, steps[at - 1]);
    stage.howFar = `${at + 1} of ${steps.length} keys and runs of text were sent.`;
  }
}

async function press(stage: Stage, { key, modifiers, only }: Extract<Stroke, { key: Key }>): Promise<void> {
  const { hands } = stage.desktop;
  const { clock } = stage.core;
  await hands.holding(modifiers, stage.signal, async () => {
    if (only !== "up") await send(stage, () => hands.key(key, true, stage.signal));
    if (!only) await sleep(optionsOf(stage).SendKeyDownDelay, clock, stage.signal);
    if (only !== "down") await send(stage, () => hands.key(key, false, stage.signal));
  });
}

/** The window that the next step goes to. A key may move the focus on purpose, as `!{TAB}` does, but plain text does not. */
async function followFocus(
  stage: Stage,
  window: WindowInfo | undefined,
  before: Step,
): Promise<WindowInfo | undefined> {
  const { watcher, backend } = stage.desktop;
  if (window) await backend.windows.ping(window.id, stage.signal).catch(() => {});
  const [{ active }, state] = await Promise.all([watcher.relist(stage.signal), guardDesktop(stage, null)]);
  guardHandsOff(state);
  const now = watcher.window(active);
  if (now?.id === window?.id) return now;
  if ("text" in before && !/[\n\t]$/.test(before.text)) {
    const where = now ? `to ${windowLabel(now)}` : "away";
    throw new DeskError("interrupted", `The focus moved ${where}, so the rest was not sent. Look before you go on.`);
  }
  if (now) await guardHost(stage, refuseIgnored(stage, now), false);
  return now;
}

/** With `first` in front. What the steps leave down stays down, under a lease. */
export async function typeSteps(stage: Stage, steps: Step[], first: WindowInfo | undefined): Promise<void> {
  const { backend, hands } = stage.desktop;
  const { lease } = stage.core;
  let window = first;
  await inTurn(stage, steps, async (step, before) => {
    if (before) window = await followFocus(stage, window, before);
    if ("key" in step) return press(stage, step);
    if ("lock" in step) {
      const isOn = (await backend.input.locks(stage.signal))[step.lock];
      if (isOn === undefined)
        throw new DeskError("unsupported", `${step.lock}'s state can't be told here. Use toggle.`);
      return isOn === step.on ? undefined : press(stage, { key: step.lock, modifiers: [] });
    }
    const { id } = window ?? {};
    if (id) return send(stage, () => backend.input.text(step.text, id, stage.signal));
    for (const character of step.text) await press(stage, keyFor(character, []));
  });
  lease.keep(stage.session.ended, { keys: hands.keys });
}

/** Nothing is really down here, so a held modifier only marks the keys that follow it in the same call. */
export async function postSteps(stage: Stage, steps: Step[], to: Recipient): Promise<void> {
  const { background } = stage.desktop.backend;
  if (steps.some((step) => "lock" in step)) {
    throw new DeskError("unsupported", "A lock key's state belongs to the keyboard, not to a control. Use send.");
  }
  await inTurn(stage, steps, async (step, before) => {
    if (before) await guardDesktop(stage, null);
    if ("text" in step) return send(stage, () => background.text(to, step.text, stage.signal));
    if (!("key" in step)) return;
    const { key, only, under } = step;
    const held = under.flatMap((each) => (each === key ? [] : (modifierOf(each) ?? [])));
    const modifiers = [...new Set([...held, ...step.modifiers])];
    await send(stage, () => background.key(to, { key, modifiers, only }, stage.signal));
  });
}
