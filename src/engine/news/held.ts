/** The element that a `watch` is held to. */
import type { Subtree } from "../../../streams/digest/within.js";
import { hasCode } from "../../../streams/errors.js";
import { walk } from "../../../streams/mirror/view.js";
import type { Call } from "../call/call.js";
import type { HeldElement } from "../call/session.js";
import { findRef, resolveTarget } from "../query/target.js";
import { lookingAt } from "../windows/look.js";
import { everywhere } from "../windows/routing.js";

function find(call: Call, ref: string): ReturnType<typeof findRef> {
  return everywhere(call).flatMap((there) => findRef(there, ref) ?? [])[0];
}

/**
 * A selector is looked up once, since the element's name may be just what changes. When that element has gone it is
 * looked up again, and `lost` is the failure to give once there is nothing more to tell of the old one.
 */
export async function holdTo(
  call: Call,
  aim: { target: string; window?: string },
  known: HeldElement | undefined,
): Promise<{ held: HeldElement; lost?: unknown }> {
  if (known && find(call, known.ref)) return { held: known };
  try {
    const { mirror, view } = await lookingAt(call, aim, (there) => resolveTarget(there, aim.target, aim), "working");
    return { held: { window: mirror.window.id, ref: view.ref } };
  } catch (error) {
    if (known && hasCode(error, "stale", "not_found")) return { held: known, lost: error };
    throw error;
  }
}

export function subtreeOf(call: Call, { window, ref }: HeldElement): Subtree {
  const refs = new Set([ref]);
  const view = find(call, ref)?.view;
  if (view) walk(view, (each) => refs.add(each.ref));
  return { window, refs };
}
