/** Refusing a request, and waiting a short while for the Shell. */
import GLib from "gi://GLib";

const LOOK_MS = 4;
/** The Shell's longest animation of a window takes less. */
const PATIENCE_MS = 1000;
const ANIMATED = ["x", "scale-x", "translation-x", "opacity"];

/** The daemon has a sentence for each `kind`. */
export const refusal = (kind) => Object.assign(new Error(kind), { refusal: kind });

/** Resolves with true once it holds, or with false after `ms`. */
export async function until(holds, ms = PATIENCE_MS) {
  const end = GLib.get_monotonic_time() + 1000 * ms;
  while (!holds() && GLib.get_monotonic_time() < end)
    await new Promise((resolve) => GLib.timeout_add(GLib.PRIORITY_DEFAULT, LOOK_MS, () => resolve() ?? false));
  return holds();
}

/** While a window is animated, it is drawn and clicked elsewhere than its rectangle says. */
export function steady(Main) {
  const moves = (actor) => ANIMATED.some((property) => actor.get_transition(property));
  const slides = () => Main.overview.animationInProgress || Main.wm._workspaceAnimation?._switchData;
  return until(() => !slides() && !global.get_window_actors().some(moves));
}
