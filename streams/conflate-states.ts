import { Observable, type OperatorFunction, type SchedulerLike, Subscription, timer } from "rxjs";
import type { Meter } from "./counters.js";

export interface ConflateStatesOptions<S> {
  ms: number;
  clock: SchedulerLike;
  /** Whether a state is news, which goes out at once, or more of a flood. */
  isNews(state: S): boolean;
  /** Gives the one state that stands for the held one and the new one. */
  merge?(held: S, state: S): S;
  /** When this emits, what is held is sent at once. */
  flush$?: Observable<unknown>;
  meter: Meter;
}

/** For a stream of whole states. A flood comes out at most once every `ms`, and always ends with its last state. */
export function conflateStates<S>(options: ConflateStatesOptions<S>): OperatorFunction<S, S> {
  const { ms, clock, isNews, merge, flush$, meter } = options;
  return (source) =>
    new Observable<S>((subscriber) => {
      let held: { state: S } | undefined;
      let sentAt = Number.NEGATIVE_INFINITY;
      let later = Subscription.EMPTY;
      const send = (): void => {
        later.unsubscribe();
        if (!held) return;
        const { state } = held;
        held = undefined;
        sentAt = clock.now();
        meter.delivered++;
        subscriber.next(state);
      };
      subscriber.add(() => {
        later.unsubscribe();
        if (held) meter.drop("unsubscribed");
      });
      subscriber.add(flush$?.subscribe(send));
      return source.subscribe({
        next: (state) => {
          meter.produced++;
          if (held) meter.drop("conflated");
          held = { state: held && merge ? merge(held.state, state) : state };
          const wait = sentAt + ms - clock.now();
          if (isNews(state) || wait <= 0) send();
          else if (later.closed) later = timer(wait, clock).subscribe(send);
        },
        error: (error) => subscriber.error(error),
        complete: () => {
          send();
          subscriber.complete();
        },
      });
    });
}
