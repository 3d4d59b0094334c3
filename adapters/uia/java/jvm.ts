/** One connected JVM: its one request at a time, the references that it has lent us, and its events. */
import { setTimeout as delay } from "node:timers/promises";
import { DeskError, hasCode } from "../../../streams/errors.js";
import { APP_DEADLINE_MS, type Log } from "../../../streams/ports.js";
import { user32 } from "../hwnd.js";
import type { Turn } from "../lane.js";
import { deliver } from "../messages.js";
import type { Channel } from "./channel.js";
import { J, type JavaEvent, type Package, type Ref, type Request } from "./packages.js";

const EVENTS =
  J.cPropertyNameChangeEvent |
  J.cPropertyStateChangeEvent |
  J.cPropertyValueChangeEvent |
  J.cPropertySelectionChangeEvent |
  J.cPropertyTextChangeEvent |
  J.cPropertyVisibleDataChangeEvent |
  J.cPropertyChildChangeEvent;
/** Past this many events at once, scanning the windows is cheaper than finding each one's source. */
const MAX_SOURCES = 48;
/** With this many references still to release, events are switched off until we have caught up. */
const DEAF_AT_REFS = 20_000;
/** That takes a request too. While none gets through, the references of further events are left to the JVM. */
const MAX_REFS = 200_000;
/** Releasing makes way for other calls after this long. */
const CHORES_MS = 50;
const CHORES_AGAIN_MS = 2000;
/**
 * A JVM's first event starts the thread that sends events, and is posted to it before it can take messages, so it is
 * mostly lost. Until one has arrived, the JVM's windows are looked at this often.
 */
const UNHEARD_MS = 2000;

/** An open window of the JVM. */
export interface Listener {
  /** `sources` may lie in any of the JVM's windows. */
  trace(turn: Turn, sources: Ref[]): Promise<void>;
  hint(): void;
}

export interface Surroundings {
  /** Runs work in the JVM's lane. */
  inLane(work: (turn: Turn) => Promise<void>): Promise<void>;
  onEnd(): void;
  log: Log;
}

/** A request to change something, which Java has not finished. */
interface Unfinished {
  hwnd: number;
  since: number;
  done: Promise<unknown>;
}

function heldByDialog(): DeskError {
  const message =
    "Java answers nothing until the dialog that the last action opened is closed. Work it with press, or map with ocr. " +
    'A click by route "foreground" opens a dialog that can be read.';
  return new DeskError("unsupported", message, { delivered: "no" });
}

export class Jvm {
  readonly listeners = new Set<Listener>();
  /** They are released between turns, so each is good for the turn that got it. */
  private readonly spent = new Set<Ref>();
  private sources: Ref[] = [];
  private missed = 0;
  private leaked = 0;
  private isListening = false;
  private unfinished?: Unfinished;
  private chores?: Promise<void>;
  private unheard?: NodeJS.Timeout = setInterval(() => this.hintIfUnheard(), UNHEARD_MS).unref();

  constructor(
    readonly channel: Channel,
    private readonly around: Surroundings,
  ) {}

  async ask<Name extends Request>(turn: Turn, name: Name, fields: Partial<Package<Name>>): Promise<Package<Name>> {
    await this.awaitAction(turn);
    return turn.call(() => this.channel.exchange(name, fields));
  }

  /** Has the JVM change something in this window. Undefined if it is still at it after a short wait. */
  async tell<Name extends Request>(
    turn: Turn,
    hwnd: number,
    name: Name,
    fields: Partial<Package<Name>>,
  ): Promise<Package<Name> | undefined> {
    await this.awaitAction(turn);
    const since = performance.now();
    return deliver(turn, hwnd, () => {
      const answer = this.channel.exchange(name, fields);
      const done = answer.catch(() => {}).then(() => (this.unfinished = undefined));
      this.unfinished = { hwnd, since, done };
      return answer;
    });
  }

  /** Passes the reference through, and releases it after this turn. */
  spend(ref: Ref): Ref {
    if (ref) this.spent.add(ref);
    void this.tidy();
    return ref;
  }

  /** The caller takes a reference of this turn over, and must `spend` it in the end. */
  keep(ref: Ref): Ref {
    this.spent.delete(ref);
    return ref;
  }

  async listen(turn: Turn, on: boolean): Promise<void> {
    if (on === this.isListening) return;
    const name = on ? "AddAccessibilityEventNotification" : "RemoveAccessibilityEventNotification";
    await this.ask(turn, name, { type: EVENTS, DLLwindow: this.channel.ear });
    this.isListening = on;
  }

  hear({ source, rest }: JavaEvent): void {
    this.hintIfUnheard();
    clearInterval(this.unheard);
    this.unheard = undefined;
    const isTraced = this.sources.length < MAX_SOURCES;
    if (isTraced) this.sources.push(source);
    else this.missed++;
    for (const ref of isTraced ? rest : [source, ...rest]) {
      if (this.spent.size < MAX_REFS) this.spend(ref);
      else if (ref) this.leaked++;
    }
  }

  hintIfUnheard(): void {
    if (this.unheard) for (const listener of this.listeners) listener.hint();
  }

  /** Turns the events so far into hints. */
  async catchUp(turn: Turn): Promise<void> {
    const { missed } = this;
    const sources = this.sources.splice(0).map((source) => this.spend(source));
    this.missed = 0;
    let isTraced = false;
    try {
      if (missed > 0) this.around.log.debug("A flood of Java's events became one hint", { missed });
      else for (const listener of this.listeners) await listener.trace(turn, sources);
      isTraced = missed === 0;
    } finally {
      if (!isTraced) for (const listener of this.listeners) listener.hint();
    }
  }

  /** Resolves when all is released, and a JVM with no open window has been left. A hung one puts that off. */
  tidy(): Promise<void> {
    this.chores ??= this.workOff();
    return this.chores;
  }

  private async workOff(): Promise<void> {
    do {
      await this.around
        .inLane((turn) => this.doChores(turn))
        .catch((error: unknown) =>
          hasCode(error, "stale") || !this.channel.isAlive
            ? this.end()
            : delay(CHORES_AGAIN_MS, undefined, { ref: false }),
        );
    } while (this.channel.isAlive && this.hasChores);
    this.chores = undefined;
  }

  private get hasChores(): boolean {
    return this.spent.size + this.sources.length > 0 || !this.isListening || this.listeners.size === 0;
  }

  private async doChores(turn: Turn): Promise<void> {
    const isWanted = this.listeners.size > 0;
    if (!isWanted || this.spent.size >= DEAF_AT_REFS) await this.listen(turn, false);
    await this.catchUp(turn);
    const until = performance.now() + CHORES_MS;
    for (const object of this.spent) {
      await this.awaitAction(turn);
      // A call that has started is carried out, however late.
      await turn.call(() => {
        this.spent.delete(object);
        return this.channel.exchange("ReleaseJavaObject", { object });
      });
      if (performance.now() > until) return;
    }
    if (this.listeners.size > 0) {
      if (this.isListening) return;
      await this.listen(turn, true);
      for (const listener of this.listeners) listener.hint();
    } else if (!this.isListening && this.sources.length === 0) {
      await turn.call(() => this.channel.leave());
      this.end();
    }
  }

  private end(): void {
    if (this.leaked > 0) this.around.log.warn("Java's events were too many to release", { references: this.leaked });
    this.leaked = 0;
    clearInterval(this.unheard);
    this.channel.close();
    this.around.onEnd();
  }

  /** Java's one thread for the bridge waits for an action to return, and one that opens a modal dialog doesn't. */
  private async awaitAction(turn: Turn): Promise<void> {
    if (!this.unfinished) return;
    const { hwnd, since, done } = this.unfinished;
    const left = since + APP_DEADLINE_MS - performance.now();
    const isBlocked = (): boolean => user32.IsWindow(hwnd) !== 0 && !user32.IsWindowEnabled(hwnd);
    if (left > 0 && !isBlocked()) await Promise.race([done, delay(left, undefined, { ref: false })]);
    if (this.unfinished) throw isBlocked() ? heldByDialog() : turn.unresponsive();
  }
}
