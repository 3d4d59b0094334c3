/** Pressing a chord, by real input or in the background. */

import type { Chord } from "../../../streams/chords.js";
import type { Stage } from "../pipeline/stage.js";
import { send } from "../pipeline/stage.js";

export async function tap(stage: Stage, { modifiers, key }: Chord): Promise<void> {
  const { hands, backend } = stage.desktop;
  if (stage.behind) {
    const to = { window: stage.behind.id };
    return send(stage, () => backend.background.key(to, { key, modifiers }, stage.signal));
  }
  await hands.holding(modifiers, stage.signal, () => send(stage, () => hands.tap(key, stage.signal)));
}
