import {
  defer,
  distinctUntilChanged,
  finalize,
  NEVER,
  Observable,
  of,
  type SchedulerLike,
  Subject,
  type Subscription,
  switchMap,
  takeUntil,
  tap,
  timer,
} from "rxjs";
import { type Descriptor, readDescriptor } from "../../../adapters/mimo/descriptor.js";
import { sessionEvents } from "../../../adapters/mimo/events.js";
import type { Counters } from "../../../streams/counters.js";
import { DeskError, messageOf } from "../../../streams/errors.js";
import type { Journal } from "../../../streams/journal.js";
import { markGaps, reconnecting, type Silences } from "../../../streams/mimo/reconnect.js";
import { record } from "../../../streams/mimo/record.js";
import { shareSession } from "../../../streams/mimo/share.js";
import { isEvent, type MimoSignal } from "../../../streams/mimo/signals.js";
import type { Log } from "../../../streams/ports.js";
import { Recent } from "../../../streams/recent.js";

/** At most this many calls may watch at once. */
export const MAX_WATCHES = 64;
/** Sessions that are followed after a call. The one watched longest ago gives way. */
const MAX_FOLLOWED = 16;
const REMEMBERED_SILENCES = 256;

export interface MimoHubOptions {
  journal: Journal;
  counters: Counters;
  log: Log;
  clock: SchedulerLike;
}

export interface Following {
  /** Where the descriptor is looked for, at each attempt. */
  places: string[];
  session: string;
  dir?: string;
  /** That of a connection which is open now, to be joined without a break. */
  joining?: Descriptor;
}

/** The daemon's connections to MiMo. With no call, and no session to follow, it has none. */
export interface MimoHub {
  /** A session's stream, which all subscribers share and the journal records. The first one's `dir` is sent. */
  events(descriptor: Descriptor, session: string, dir?: string): Observable<MimoSignal>;
  isConnected(descriptor: Descriptor, session: string): boolean;
  /** The journal's cursor, with every event that has been read before it. */
  cursor(): string;
  /** Keeps the session's events coming into the journal for `ms` from now, across MiMo's restarts. */
  follow(following: Following, ms: number): void;
  /** Follows the session while subscribed. Emits undefined once it is connected, and the reason whenever it is not. */
  keep(following: Following): Observable<string | undefined>;
  /** Follows these sessions without end, in place of those pinned before. */
  pin(places: string[], sessions: readonly string[]): void;
  close(): void;
}

/** A MiMo that has restarted is another server, even on the same port. */
const keyOf = ({ port, token }: Descriptor, session: string): string => `${port} ${token} ${session}`;

export function createMimoHub({ journal, counters, log, clock }: MimoHubOptions): MimoHub {
  const meter = counters.meter("mimo_stream");
  const streams = new Map<string, Observable<MimoSignal>>();
  const silences: Silences = new Recent(REMEMBERED_SILENCES);
  const followed = new Map<string, Subscription>();
  const pinned = new Map<string, Subscription>();
  const flush$ = new Subject<void>();
  const closing = new Subject<never>();
  let watches = 0;

  const shared = (descriptor: Descriptor, session: string, dir?: string): Observable<MimoSignal> => {
    const key = keyOf(descriptor, session);
    const stream =
      streams.get(key) ??
      shareSession(
        sessionEvents(descriptor, session, dir).pipe(
          tap({ error: (error) => log.info("A MiMo event stream failed.", { session, cause: messageOf(error) }) }),
          markGaps(session, silences, clock),
          record({ journal, session, clock, meter, flush$ }),
          finalize(() => streams.delete(key)),
        ),
      );
    streams.set(key, stream);
    return stream;
  };

  const keepUp = (
    { places, session, dir, joining }: Following,
    end$: Observable<unknown>,
    tell: (problem: string | undefined) => void = () => {},
  ): Subscription => {
    let attempts = 0;
    return defer(() => (attempts++ === 0 && joining ? of(joining) : readDescriptor(places)))
      .pipe(
        switchMap((descriptor) => shared(descriptor, session, dir)),
        tap({
          next(signal) {
            // `meta` also comes for a session that MiMo doesn't know.
            if (isEvent(signal, "closed")) tell(`MiMo has closed or lacks the session ${session}`);
            else if (signal.kind === "event" && signal.type !== "meta") tell(undefined);
          },
          error: (error) => tell(messageOf(error)),
          complete: () => tell("MiMo has ended its event stream"),
        }),
        reconnecting(clock),
        takeUntil(end$),
        takeUntil(closing),
      )
      .subscribe({ error: () => {} });
  };

  const drop = (from: Map<string, Subscription>, keys: string[]): void => {
    for (const key of keys) {
      from.get(key)?.unsubscribe();
      from.delete(key);
    }
  };

  return {
    events: (descriptor, session, dir) =>
      defer(() => {
        if (watches >= MAX_WATCHES) {
          throw new DeskError("busy", `${MAX_WATCHES} calls are watching MiMo. Try again when one has ended.`);
        }
        watches++;
        return defer(() => shared(descriptor, session, dir)).pipe(
          takeUntil(closing),
          finalize(() => watches--),
        );
      }),
    isConnected: (descriptor, session) => streams.has(keyOf(descriptor, session)),
    cursor() {
      flush$.next();
      return journal.cursor;
    },
    follow(following, ms) {
      if (ms === 0) return;
      // The new one first, so that the connection is never without a subscriber.
      const subscription = keepUp(following, timer(ms, clock));
      drop(followed, [following.session]);
      followed.set(following.session, subscription);
      drop(followed, [...followed.keys()].slice(0, -MAX_FOLLOWED));
    },
    keep: (following) =>
      new Observable<string | undefined>((subscriber) => {
        if ([...streams.keys()].some((key) => key.endsWith(` ${following.session}`))) subscriber.next(undefined);
        return keepUp(following, NEVER, (problem) => subscriber.next(problem));
      }).pipe(distinctUntilChanged()),
    pin(places, sessions) {
      const wanted = new Map(sessions.map((session) => [JSON.stringify([places, session]), session]));
      for (const [key, session] of wanted) if (!pinned.has(key)) pinned.set(key, keepUp({ places, session }, NEVER));
      drop(
        pinned,
        [...pinned.keys()].filter((key) => !wanted.has(key)),
      );
    },
    close: () => closing.error(new DeskError("interrupted", "deskwatch is stopping")),
  };
}
