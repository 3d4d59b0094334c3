/** Turns what Send's text says into a sequence of the engine's, by this client's options. */

import { DeskError } from "../../../../streams/errors.js";
import { modifierOf } from "../../../../streams/keys.js";
import type { Key } from "../../../../streams/ports.js";
import type { Call } from "../../../engine/call/call.js";
import { type HeldStroke, keyFor, type Sequence, type Stroke } from "../../../engine/input/strokes.js";
import { guardKeys } from "../../../engine/pipeline/guards.js";
import { CHUNK, typingMs } from "../../../engine/typing/pens.js";
import { DEFAULTS, optionsOf, requireInTime } from "./options.js";
import { requireAllowed } from "./permission.js";
import { parseSend } from "./send-syntax.js";

/** What the checks around one key are reckoned to cost. */
const KEY_MS = 20;

export function readKeys(text: string, mode: number): Stroke[] {
  if (mode !== 0 && mode !== 1) throw new DeskError("invalid", "mode is 0, or 1 to send the text as it is.");
  return parseSend(text, mode === 1);
}

/** Checks the whole sequence, so that a refusal sends nothing. `held` is down already. */
export function toSequence(call: Call, strokes: Stroke[], held: Key[]): Sequence {
  const { SendKeyDelay, SendKeyDownDelay } = optionsOf(call);
  const steps: HeldStroke[] = [];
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
  return { strokes: steps, gapMs: SendKeyDelay, downMs: SendKeyDownDelay };
}
