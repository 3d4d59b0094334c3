/** A desktop's list of windows, as a stream and on request. */
import { isDeepStrictEqual } from "node:util";
import {
  concatMap,
  defer,
  distinctUntilChanged,
  ignoreElements,
  merge,
  type Observable,
  Subject,
  startWith,
  throttle,
  timer,
} from "rxjs";
import { messageOf } from "../streams/errors.js";
import { OneAtATime } from "../streams/one-at-a-time.js";
import type { Log, WindowList } from "../streams/ports.js";

/** The pause between two readings while changes keep coming. */
const BURST_MS = 15;

/**
 * The daemon keeps whichever list came last, and the stream repeats none. So readings go one at a time, and those on
 * request pass through the stream too: else an outdated answer would stand until the next change.
 */
export class LiveList {
  readonly list$: Observable<WindowList>;
  private readonly readings = new OneAtATime();
  private readonly lists = new Subject<WindowList>();

  constructor(
    private readonly read: () => Promise<WindowList>,
    changes$: Observable<unknown>,
    log: Log,
  ) {
    const warn = (error: unknown): unknown => log.warn("The windows could not be listed", { error: messageOf(error) });
    // The throttle stays shut for as long as its reading runs, so these never pile up and the last change is never lost.
    const read$ = defer(() => this.list().catch(warn)).pipe(concatMap(() => timer(BURST_MS)));
    const reading$ = changes$.pipe(
      startWith(undefined),
      throttle(() => read$, { leading: true, trailing: true }),
      ignoreElements(),
    );
    this.list$ = merge(this.lists, reading$).pipe(distinctUntilChanged<WindowList>(isDeepStrictEqual));
  }

  list(): Promise<WindowList> {
    return this.readings.run(async () => {
      const list = await this.read();
      this.lists.next(list);
      return list;
    });
  }
}
