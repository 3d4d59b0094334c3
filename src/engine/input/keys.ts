/** Pressing a chord, by real input or in the background. */

import type { Chord } from "../../../streams/chords.js";
import type { Delivery } from "../pipeline/delivery.js";

export async function tap(delivery: Delivery, { modifiers, key }: Chord): Promise<void> {
  const { hands, backend } = delivery.desktop;
  if (delivery.behind) {
    const to = { window: delivery.behind.id };
    return delivery.send(() => backend.background.key(to, { key, modifiers }, delivery.signal));
  }
  await hands.holding(modifiers, delivery.signal, () => delivery.sendKeys(() => hands.tap(key, delivery.signal)));
}
