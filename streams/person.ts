/** Whether the person is there. */
import {
  catchError,
  combineLatest,
  concat,
  connect,
  defer,
  distinctUntilChanged,
  filter,
  map,
  merge,
  type Observable,
  type ObservableInput,
  type OperatorFunction,
  of,
  type SchedulerLike,
  Subject,
  type Subscription,
  switchMap,
  take,
  takeUntil,
  tap,
  timer,
} from "rxjs";
import type { Activity, Whereabouts } from "./model.js";
import type { Presence, Sign } from "./ports.js";
import { NEVER_ABORTED } from "./wait.js";

export interface WhereaboutsOptions {
  clock: SchedulerLike;
  awayMs(): number;
  /** How long they had been idle when the signs began. */
  idleMs(): ObservableInput<number | null>;
}

const isLock = (sign: Sign): boolean => sign === "locked" || sign === "unlocked";

/** Its one timer runs while the person is present. */
export function whereabouts({ clock, awayMs, idleMs }: WhereaboutsOptions): OperatorFunction<Sign, Whereabouts> {
  return connect((signs$) => {
    const locked$ = signs$.pipe(
      filter(isLock),
      map((sign) => sign === "locked"),
    );
    const input$ = signs$.pipe(
      filter((sign) => !isLock(sign)),
      map(() => 0),
    );
    const earlier$ = locked$.pipe(
      take(1),
      switchMap(() => defer(idleMs).pipe(catchError(() => of(null)))),
      takeUntil(input$),
    );
    const near = (idle: number | null): Observable<boolean> => {
      const left = idle === null ? 0 : awayMs() - idle;
      return left > 0 ? concat(of(true), timer(left, clock).pipe(map(() => false))) : of(false);
    };
    return combineLatest([locked$, merge(earlier$, input$).pipe(switchMap(near))]).pipe(
      map(([locked, isNear]): Whereabouts => (locked ? "locked" : isNear ? "present" : "away")),
      distinctUntilChanged(),
    );
  });
}

export class Person {
  private readonly changes = new Subject<void>();
  /** They have come, gone or locked the screen. Not for what is found when listening begins. */
  readonly changes$: Observable<void> = this.changes;
  private readonly escapes = new Subject<void>();
  readonly escapes$: Observable<void> = this.escapes;
  private now: Whereabouts | undefined;
  private latestInput = Number.NEGATIVE_INFINITY;
  private listening: Subscription | undefined;

  constructor(
    private readonly port: Presence,
    private readonly clock: SchedulerLike,
    private readonly awayMs: () => number,
  ) {}

  /** When they last typed or moved the mouse, or -Infinity. Undefined while they can't be heard. */
  get inputAt(): number | undefined {
    return this.now && this.latestInput;
  }

  beside(activity: Activity): Activity {
    return this.now ? { ...activity, person: this.now } : activity;
  }

  listen(wanted: boolean): void {
    if (wanted === (this.listening !== undefined)) return;
    this.listening?.unsubscribe();
    this.now = undefined;
    const { port, clock, awayMs } = this;
    const learn = (now: Whereabouts): void => {
      const isChange = this.now !== undefined;
      this.now = now;
      if (isChange) this.changes.next();
    };
    this.listening = wanted
      ? port.signs$
          .pipe(
            tap((sign) => {
              if (!isLock(sign)) this.latestInput = clock.now();
              if (sign === "escape") this.escapes.next();
            }),
            whereabouts({ clock, awayMs, idleMs: () => port.idleMs(NEVER_ABORTED) }),
          )
          .subscribe(learn)
      : undefined;
  }
}
