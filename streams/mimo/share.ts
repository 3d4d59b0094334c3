import { concat, defer, finalize, type Observable, share, tap } from "rxjs";
import type { MimoSignal } from "./signals.js";

/** Keeps in `standing` what MiMo would tell a new subscriber, in its order. */
function note(standing: Map<string, MimoSignal>, signal: MimoSignal): void {
  if (signal.kind === "open") standing.set("open", signal);
  if (signal.kind !== "event") return;
  const { type } = signal;
  // `busy` may go on repeating while the person is asked. Anything else means that they have answered.
  if (type !== "busy" && type !== "gap") standing.delete("permission");
  const slot = type === "busy" || type === "idle" ? "turn" : type;
  if (["meta", "turn", "permission", "closed"].includes(slot)) standing.set(slot, { ...signal, replayed: true });
}

/**
 * One subscription for all, for as long as anyone listens. Who joins late first gets `open`, `meta`, the last `busy`
 * or `idle` and an unanswered `permission`.
 */
export function shareSession(source: Observable<MimoSignal>): Observable<MimoSignal> {
  const standing = new Map<string, MimoSignal>();
  const shared = source.pipe(
    tap((signal) => note(standing, signal)),
    finalize(() => standing.clear()),
    share(),
  );
  return defer(() => concat([...standing.values()], shared));
}
