/** One rule: a pipeline from its source, through its limits, to its event and its actions. */
import {
  asapScheduler,
  catchError,
  EMPTY,
  filter,
  map,
  NEVER,
  type Observable,
  observeOn,
  ReplaySubject,
  Subscription,
  take,
  takeUntil,
  tap,
  timer,
} from "rxjs";
import { backpressure } from "../../../streams/bounded.js";
import type { Meter } from "../../../streams/counters.js";
import { hasCode, toDeskError } from "../../../streams/errors.js";
import type { Event, RuleMatch, RuleNews } from "../../../streams/model.js";
import type { Tally } from "../../../streams/rules/edges.js";
import { lastingBlindness, paced } from "../../../streams/rules/pacing.js";
import { first } from "../../../streams/wait.js";
import { MAIN } from "../desktops/desktops.js";
import { fromEvents } from "./listening.js";
import { fromLooks } from "./looking.js";
import { notifyPerson } from "./notify.js";
import type { Keeping, RuleCall, Sight, When } from "./source.js";

/** A rule that would fire more often than this, or whose actions fail so many times in a row, is held. */
export const FIRINGS_PER_MINUTE = 30;
const FAILURES_IN_A_ROW = 3;
/** So many firings wait for the actions of an earlier one. */
const WAITING_FIRINGS = 8;
/** A page that loads or a helper that restarts is blind for a moment, which is counted and not told. */
const BLIND_MS = 5000;
/** The activity events that are the person's doing, also while a rule's actions run. */
const PERSONS_DOING: (string | undefined)[] = ["present", "away", "locked", "paused"];

export type RuleEvent = Extract<Event, { kind: "rule" }>;

/** All that a rule must remember for a later daemon to go on where this one stopped. It holds no application's text. */
export interface RuleMemory {
  tally?: Tally;
  fired: number;
  firedAt?: string;
  /** By reason, the times that its condition came true without a firing, or its actions were left out. */
  lost: Record<string, number>;
  /** How often it could not see for a while. */
  gaps: number;
  failure?: { at: string; message: string };
  held?: string;
}

export interface RuleOptions {
  name: string;
  when: When;
  once?: boolean;
  /** It also fires for what holds when it begins. */
  at_once?: boolean;
  cooldown_s?: number;
  /** Its actions. Rejects if any fails. */
  act?(call: RuleCall, firing: RuleEvent): Promise<void>;
  /** The names of those, for `list`. */
  actions: string[];
  /** The time of day at which it ends. The person's rules have none. */
  endsAt?: number;
  /** What an earlier daemon remembered. */
  memory?: RuleMemory;
  /** Called whenever its memory has changed, and before the actions of a firing begin. */
  keep(memory: RuleMemory): void;
  /** Called with each of its events. */
  tell?(event: RuleEvent): void;
}

export class Rule {
  readonly memory: RuleMemory;
  sight: Sight | undefined;
  private readonly sights = new ReplaySubject<Sight>(1);
  private readonly ending = new ReplaySubject<void>(1);
  /** Emits when it has ended by itself: after its one firing, or at its time. */
  readonly ended$: Observable<void> = this.ending.asObservable();
  private readonly running = new Subscription();
  private readonly meter: Meter;
  private failures = 0;
  private isActing = false;

  constructor(
    readonly call: RuleCall,
    readonly options: RuleOptions,
  ) {
    this.memory = options.memory ?? { fired: 0, lost: {}, gaps: 0 };
    this.meter = call.core.counters.meter("rules");
  }

  get isDone(): boolean {
    return !!this.options.once && this.memory.fired > 0;
  }

  /** Resolves when it has looked once. */
  async looked(signal: AbortSignal): Promise<void> {
    await first(this.sights, signal);
  }

  start(): void {
    if (this.isDone) return void this.ending.next();
    const { call, options, memory } = this;
    const { clock, journal } = call.core;
    const { when, once, at_once, cooldown_s = 0, endsAt } = options;
    const keeping: Keeping = {
      start: memory.tally ?? (at_once ? {} : undefined),
      tally: (tally) => this.remember({ tally }),
      sight: (sight) => this.see(sight),
      gap: () => void memory.gaps++,
    };
    if (options.memory) keeping.gap();
    const blindness = this.sights.pipe(
      map(({ blind }) => blind),
      lastingBlindness(BLIND_MS, clock),
    );
    this.running.add(
      blindness.subscribe((why) =>
        this.warn(why ? { op: "blind", window: this.sight?.window, why } : { op: "seeing" }),
      ),
    );
    const expiry = endsAt === undefined ? EMPTY : timer(endsAt - journal.now(), clock);
    const onDrop = (why: "cooldown" | "runaway"): void => {
      this.lose(why);
      if (why === "runaway") this.hold(`it fired ${FIRINGS_PER_MINUTE} times within a minute`);
    };
    // The time of day may have been set back since.
    const lastAgoMs = memory.firedAt ? Math.max(0, journal.now() - Date.parse(memory.firedAt)) : undefined;
    const error = (thrown: unknown): void => this.see({ blind: toDeskError(thrown).message, watches: "nothing" });
    const firings = (when.kind ? fromEvents : fromLooks)(call, when, keeping).pipe(
      // A rule whose source has failed stays, blind, until its time is up or it is removed.
      catchError((thrown) => {
        error(thrown);
        return NEVER;
      }),
      takeUntil(expiry.pipe(tap(() => this.say({ op: "ended", why: "its time is up" })))),
      filter((match) => this.admits(match)),
      paced({ clock, cooldownMs: cooldown_s * 1000, perMinute: FIRINGS_PER_MINUTE, lastAgoMs, onDrop }),
      take(once ? 1 : Infinity),
      // An event that set it off must have reached all the journal's readers before the firing does.
      observeOn(asapScheduler),
      map((match) => this.fire(match)),
      backpressure((firing) => this.act(firing), {
        max: WAITING_FIRINGS,
        onDrop: (_, why) => why === "overflow" && this.count("actions_overflow"),
      }),
    );
    this.running.add(firings.subscribe({ complete: () => this.finish(), error }));
  }

  /** Lets a rule that was held fire again. */
  release(): void {
    this.failures = 0;
    if (this.memory.held) this.remember({ held: undefined });
  }

  /** Also cancels the steps that it is running. */
  close(): void {
    this.running.unsubscribe();
    this.call.session.close();
  }

  private finish(): void {
    this.running.unsubscribe();
    this.ending.next();
  }

  private see(sight: Sight): void {
    if (sight.blind && !this.sight?.blind) this.memory.gaps++;
    this.sight = sight;
    this.sights.next(sight);
  }

  private admits({ window, more = 0 }: RuleMatch): boolean {
    const { core, desktop, session } = this.call;
    const { causes } = core.desktops.named(window?.desktop ?? desktop.name ?? MAIN) ?? desktop;
    const { kind, event } = this.options.when;
    const isOwn =
      kind === "activity" ? this.isActing && !PERSONS_DOING.includes(event) : causes.isEffectOf(session.ended, window);
    const why = this.memory.held ? "held" : isOwn ? "own_effect" : undefined;
    if (more > 0) this.lose("merged", more);
    if (why) this.lose(why);
    return !why;
  }

  private fire(match: RuleMatch): RuleEvent {
    const { journal, scheduler } = this.call.core;
    this.meter.produced++;
    this.meter.delivered++;
    this.remember({ fired: this.memory.fired + 1, firedAt: new Date(journal.now()).toISOString() });
    const why =
      this.options.act && scheduler.paused ? "its actions are left out, since deskwatch is paused" : undefined;
    return this.say({ op: "fired", ...match, ...(why && { why }) });
  }

  private async act(firing: RuleEvent): Promise<void> {
    const { call, options, memory } = this;
    if (!options.act) return;
    if (memory.held || call.core.scheduler.paused) return this.count(memory.held ? "actions_held" : "actions_paused");
    this.isActing = true;
    try {
      await options.act(call, firing);
      this.failures = 0;
    } catch (error) {
      if (!call.signal.aborted) this.fail(error, firing);
    } finally {
      this.isActing = false;
    }
  }

  private fail(error: unknown, { window }: RuleEvent): void {
    const { message } = toDeskError(error);
    this.remember({ failure: { at: new Date(this.call.core.journal.now()).toISOString(), message } });
    this.say({ op: "failed", window, why: message });
    // A locked screen or the person's halt is no fault of the rule's.
    if (!hasCode(error, "blocked") && ++this.failures >= FAILURES_IN_A_ROW)
      this.hold(`its actions failed ${FAILURES_IN_A_ROW} times in a row`);
  }

  private hold(held: string): void {
    this.remember({ held });
    this.warn({ op: "held", why: `${held}. Mend it, or run deskwatch resume` });
  }

  private lose(why: string, times = 1): void {
    this.meter.produced += times;
    this.meter.drop(why, times);
    this.count(why, times);
  }

  /** These are kept with the next change that matters, so that a flood costs no writes. */
  private count(why: string, times = 1): void {
    this.memory.lost[why] = (this.memory.lost[why] ?? 0) + times;
  }

  private remember(changes: Partial<RuleMemory>): void {
    if (!this.call.signal.aborted) this.options.keep(Object.assign(this.memory, changes));
  }

  /** The person hears of any rule that is held, and of their own that is blind. An agent's tells its agent. */
  private warn(news: RuleNews): void {
    const { name, endsAt } = this.options;
    this.say(news);
    if (news.op === "held" || (news.op === "blind" && endsAt === undefined))
      notifyPerson(this.call, `Rule "${name}" is ${news.op}`, news.why ?? "");
  }

  private say(news: RuleNews): RuleEvent {
    const event = this.call.core.journal.append({ kind: "rule", rule: this.options.name, ...news }) as RuleEvent;
    this.options.tell?.(event);
    return event;
  }
}
