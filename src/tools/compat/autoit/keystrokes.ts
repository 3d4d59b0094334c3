/** Delivers what Send's text says: by the real keyboard, or as messages to a control. */

import { DeskError } from "../../../../streams/errors.js";
import { modifierOf } from "../../../../streams/keys.js";
import type { Recipient } from "../../../../streams/ports/background.js";
import type { Key, WindowInfo } from "../../../../streams/ports.js";
import { sleep } from "../../../../streams/wait.js";
import type { Call } from "../../../engine/call/call.js";
import type { Delivery } from "../../../engine/pipeline/delivery.js";
import { guardDesktop, guardHandsOff, guardHost, guardKeys } from "../../../engine/pipeline/guards.js";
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
  delivery: Delivery,
  steps: Step[],
  deliver: (step: Step, before?: Step) => Promise<void>,
): Promise<void> {
  for (const [at, step] of steps.entries()) {
    if (at > 0) await sleep(optionsOf(delivery).SendKeyDelay, delivery.core.clock, delivery.signal);
    await deliver(step, steps[at - 1]);
    delivery.tell(`${at + 1} of ${steps.length} keys and runs of text were sent.`);
  }
}

async function press(delivery: Delivery, { key, modifiers, only }: Extract<Stroke, { key: Key }>): Promise<void> {
  const { hands } = delivery.desktop;
  const { clock } = delivery.core;
  await hands.holding(modifiers, delivery.signal, async () => {
    if (only !== "up") await delivery.send(() => hands.key(key, true, delivery.signal));
    if (!only) await sleep(optionsOf(delivery).SendKeyDownDelay, clock, delivery.signal);
    if (only !== "down") await delivery.send(() => hands.key(key, false, delivery.signal));
  });
}

/** The window that the next step goes to. A key may move the focus on purpose, as `!{TAB}` does, but plain text does not. */
async function followFocus(call: Call, window: WindowInfo | undefined, before: Step): Promise<WindowInfo | undefined> {
  const { watcher, backend } = call.desktop;
  if (window) await backend.windows.ping(window.id, call.signal).catch(() => {});
  const [{ active }, state] = await Promise.all([watcher.relist(call.signal), guardDesktop(call, null)]);
  guardHandsOff(state);
  const now = watcher.window(active);
  if (now?.id === window?.id) return now;
  if ("text" in before && !/[\n\t]$/.test(before.text)) {
    const where = now ? `to ${windowLabel(now)}` : "away";
    throw new DeskError("interrupted", `The focus moved ${where}, so the rest was not sent. Look before you go on.`);
  }
  if (now) await guardHost(call, refuseIgnored(call, now), false);
  return now;
}

/** With `first` in front. What the steps leave down stays down, under a lease. */
export async function typeSteps(delivery: Delivery, steps: Step[], first: WindowInfo | undefined): Promise<void> {
  const { backend, hands } = delivery.desktop;
  const { lease } = delivery.core;
  let window = first;
  await inTurn(delivery, steps, async (step, before) => {
    if (before) window = await followFocus(delivery, window, before);
    if ("key" in step) return press(delivery, step);
    if ("lock" in step) {
      const isOn = (await backend.input.locks(delivery.signal))[step.lock];
      if (isOn === undefined)
        throw new DeskError("unsupported", `${step.lock}'s state can't be told here. Use toggle.`);
      return isOn === step.on ? undefined : press(delivery, { key: step.lock, modifiers: [] });
    }
    const { id } = window ?? {};
    if (id) return delivery.send(() => backend.input.text(step.text, id, delivery.signal));
    for (const character of step.text) await press(delivery, keyFor(character, []));
  });
  lease.keep(delivery.session.ended, { keys: hands.keys });
}

/** Nothing is really down here, so a held modifier only marks the keys that follow it in the same call. */
export async function postSteps(delivery: Delivery, steps: Step[], to: Recipient): Promise<void> {
  const { background } = delivery.desktop.backend;
  if (steps.some((step) => "lock" in step)) {
    throw new DeskError("unsupported", "A lock key's state belongs to the keyboard, not to a control. Use send.");
  }
  await inTurn(delivery, steps, async (step, before) => {
    if (before) await guardDesktop(delivery, null);
    if ("text" in step) return delivery.send(() => background.text(to, step.text, delivery.signal));
    if (!("key" in step)) return;
    const { key, only, under } = step;
    const held = under.flatMap((each) => (each === key ? [] : (modifierOf(each) ?? [])));
    const modifiers = [...new Set([...held, ...step.modifiers])];
    await delivery.send(() => background.key(to, { key, modifiers, only }, delivery.signal));
  });
}
