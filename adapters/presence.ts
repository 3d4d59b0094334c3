/** The Presence port, from what a platform can sense. */
import {
  catchError,
  concatMap,
  defer,
  distinctUntilChanged,
  EMPTY,
  filter,
  finalize,
  merge,
  type Observable,
  of,
  ReplaySubject,
  share,
  startWith,
  switchMap,
  throwError,
} from "rxjs";
import { messageOf } from "../streams/errors.js";
import type { Log, PersonInput, Presence, Sign } from "../streams/ports.js";

/** Input of one kind is told this often at most. Escape always is. */
const THIN_MS = 100;
/** The OS's own idle time counts our input too, and is this coarse. */
const SLACK_MS = 100;

export interface Senses {
  /** The person's input. `ready` comes once it is being listened to. */
  input$: Observable<"ready" | "key" | "pointer" | "escape">;
  /** The same in detail, where the system tells that. */
  details$?: Observable<PersonInput>;
  /** The screen may have been locked or unlocked. */
  lockHints$: Observable<unknown>;
  isLocked(): Promise<boolean>;
  /** Gives the time since anybody's last input. */
  idleMs(): Promise<number>;
  /** When we last sent input, by `performance.now`. */
  sentAt(): number;
}

export function createPresence(senses: Senses, log: Log): Presence {
  let seenAt: number | undefined;
  let listening = false;

  const askSystem = async (): Promise<void> => {
    const idle = await senses.idleMs();
    const at = performance.now() - idle;
    if (at > senses.sentAt() + SLACK_MS) seenAt = Math.max(at, seenAt ?? at);
  };

  const signs$ = defer(() => {
    const ready$ = new ReplaySubject<void>(1);
    const toldAt = new Map<string, number>();
    const isNews = (sign: Sign | "ready"): sign is Sign => {
      if (sign === "ready") {
        ready$.next();
        return false;
      }
      seenAt = performance.now();
      if (sign !== "escape" && seenAt - (toldAt.get(sign) ?? -THIN_MS) < THIN_MS) return false;
      toldAt.set(sign, seenAt);
      return true;
    };
    const lock$ = ready$.pipe(
      concatMap(async () => {
        await askSystem().catch(() => {});
        listening = true;
      }),
      switchMap(() => senses.lockHints$.pipe(startWith(null))),
      switchMap(() => defer(senses.isLocked).pipe(catchError(() => EMPTY))),
      distinctUntilChanged(),
      concatMap((locked): Sign[] => [locked ? "locked" : "unlocked"]),
    );
    return merge(lock$, (senses.input$ as Observable<Sign | "ready">).pipe(filter(isNews)));
  }).pipe(
    // An error here would end the helper, and with it the actions.
    catchError((error) => {
      log.warn("The person's input can't be seen, so Escape won't cancel actions.", { cause: messageOf(error) });
      return EMPTY;
    }),
    finalize(() => {
      listening = false;
    }),
    share(),
  );

  return {
    signs$,
    inputs$: (senses.details$ ?? throwError(() => new Error("It doesn't tell of their keys."))).pipe(
      catchError((error) => of<PersonInput>({ kind: "deaf", why: messageOf(error) })),
      share(),
    ),
    async idleMs() {
      if (!listening) await askSystem();
      return seenAt === undefined ? null : Math.round(performance.now() - seenAt);
    },
  };
}
