/** Sending a sequence of keys and text that may leave keys down and move the focus: by the real keyboard, or as messages. */

import { DeskError } from "../../../streams/errors.js";
import { modifierOf } from "../../../streams/keys.js";
import type { Key, LockKey, Modifier, Recipient, WindowInfo } from "../../../streams/ports.js";
import { sleep } from "../../../streams/wait.js";
import type { Call } from "../call/call.js";
import { ELSEWHERE } from "../desktops/levels.js";
import type { Delivery } from "../pipeline/delivery.js";
import { focusMoved, guardDesktop, guardHandsOff, guardHost } from "../pipeline/guards.js";
import { guardUse } from "../pipeline/permission.js";

export type Stroke =
  { text: string } | { key: Key; modifiers: Modifier[]; only?: "down" | "up" } | { lock: LockKey; on: boolean };

/** With the keys that earlier strokes have left down. */
export type HeldStroke = Stroke & { under: Key[] };

export interface Sequence {
  strokes: HeldStroke[];
  /** The pause between two strokes, and how long a key stays down. */
  gapMs: number;
  downMs: number;
}

const WHITESPACE: Record<string, Key> = { "\n": "Enter", "\t": "Tab", " ": "Space" };

/** A capital is its key with Shift, so `^A` is not `^a`. */
export function keyFor(character: string, modifiers: readonly Modifier[]): { key: Key; modifiers: Modifier[] } {
  const lower = character.toLowerCase();
  const isCapital = lower !== character && lower.toUpperCase() === character && [...lower].length === 1;
  const key = WHITESPACE[character] ?? (isCapital ? lower : character);
  return { key, modifiers: [...new Set<Modifier>([...modifiers, ...(isCapital ? ["Shift" as const] : [])])] };
}

async function inTurn(
  delivery: Delivery,
  { strokes, gapMs }: Sequence,
  deliver: (stroke: HeldStroke, before?: HeldStroke) => Promise<void>,
): Promise<void> {
  for (const [at, stroke] of strokes.entries()) {
    if (at > 0) await sleep(gapMs, delivery.core.clock, delivery.signal);
    await deliver(stroke, strokes[at - 1]);
    delivery.tell(`${at + 1} of ${strokes.length} keys and runs of text were sent.`);
  }
}

async function press(
  delivery: Delivery,
  { key, modifiers, only }: Extract<Stroke, { key: Key }>,
  downMs: number,
): Promise<void> {
  const { hands } = delivery.desktop;
  const { clock } = delivery.core;
  await hands.holding(modifiers, delivery.signal, async () => {
    if (only !== "up") await delivery.sendKeys(() => hands.key(key, true, delivery.signal));
    if (!only) await sleep(downMs, clock, delivery.signal);
    if (only !== "down") await delivery.send(() => hands.key(key, false, delivery.signal));
  });
}

/** The window that the next stroke goes to. A key may move the focus on purpose, as Alt+Tab does, but plain text does not. */
async function followFocus(
  call: Call,
  window: WindowInfo | undefined,
  before: HeldStroke,
): Promise<WindowInfo | undefined> {
  const { watcher, backend } = call.desktop;
  if (window) await backend.windows.ping(window.id, call.signal).catch(() => {});
  const [{ active }, state] = await Promise.all([watcher.relist(call.signal), guardDesktop(call, null)]);
  guardHandsOff(state);
  const now = watcher.window(active);
  if (now?.id === window?.id) return now;
  if ("text" in before && !/[\n\t]$/.test(before.text)) throw focusMoved(call, now);
  await guardUse(call, now ?? ELSEWHERE);
  if (now) await guardHost(call, now, false);
  return now;
}

/** With `first` in front. What the strokes leave down stays down, under a lease. */
export async function typeStrokes(
  delivery: Delivery,
  sequence: Sequence,
  first: WindowInfo | undefined,
): Promise<void> {
  const { backend, hands } = delivery.desktop;
  const { lease } = delivery.core;
  let window = first;
  await inTurn(delivery, sequence, async (stroke, before) => {
    if (before) window = await followFocus(delivery, window, before);
    if ("key" in stroke) return press(delivery, stroke, sequence.downMs);
    if ("lock" in stroke) {
      const isOn = (await backend.input.locks(delivery.signal))[stroke.lock];
      if (isOn === undefined)
        throw new DeskError("unsupported", `${stroke.lock}'s state can't be told here. Use toggle.`);
      return isOn === stroke.on ? undefined : press(delivery, { key: stroke.lock, modifiers: [] }, sequence.downMs);
    }
    const { id } = window ?? {};
    if (id) return delivery.sendKeys(() => backend.input.text(stroke.text, id, delivery.signal));
    for (const character of stroke.text) await press(delivery, keyFor(character, []), sequence.downMs);
  });
  lease.keep(delivery.session.ended, { keys: hands.keys });
}

/** Nothing is really down here, so a held modifier only marks the keys that follow it in the same call. */
export async function postStrokes(delivery: Delivery, sequence: Sequence, to: Recipient): Promise<void> {
  const { background } = delivery.desktop.backend;
  if (sequence.strokes.some((stroke) => "lock" in stroke)) {
    throw new DeskError("unsupported", "A lock key's state belongs to the keyboard, not to a control. Use send.");
  }
  await inTurn(delivery, sequence, async (stroke, before) => {
    if (before) await guardDesktop(delivery, null);
    if ("text" in stroke) return delivery.send(() => background.text(to, stroke.text, delivery.signal));
    if (!("key" in stroke)) return;
    const { key, only, under } = stroke;
    const held = under.flatMap((each) => (each === key ? [] : (modifierOf(each) ?? [])));
    const modifiers = [...new Set([...held, ...stroke.modifiers])];
    await delivery.send(() => background.key(to, { key, modifiers, only }, delivery.signal));
  });
}
