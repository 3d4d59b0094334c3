import { distinctUntilChanged, map, merge, type Observable, ReplaySubject, Subject, Subscription, share } from "rxjs";
import { type AnnouncementEvent, announcementEvents } from "./announcements.js";
import { holdsNotifications, maskCodes } from "./codes.js";
import { type Focus, focusEvents } from "./focus.js";
import type { Mirror } from "./mirror/mirror.js";
import { Mirrors, type MirrorsContext } from "./mirror/mirrors.js";
import { focusIn } from "./mirror/view.js";
import type { EventBody, Window } from "./model.js";
import type { AnnouncementBatch, WindowInfo, WindowList, Windows } from "./ports.js";
import { Restless, subjectOf } from "./settle.js";
import { uiEvents } from "./ui.js";
import { leavingEvents, toWindow, windowEvents, withShell } from "./windows.js";

/** A window whose tree arrives this soon after it opened is reported with its content. */
const NEW_WINDOW_MS = 10_000;
/** Nothing tells which window shows which notification, so all are hidden for as long as a code may be good. */
const WITHHELD_MS = 15 * 60_000;

export interface WatcherContext extends MirrorsContext {
  windows: Windows;
  /** Whether this desktop notification may be told of. */
  hears(notification: AnnouncementEvent): boolean;
  /** Whether one-time codes are told as they are. */
  tellsCodes(): boolean;
  /** The name of an isolated desktop. */
  desktop?: string;
}

/** The live picture of one desktop: its windows, their mirrors, and the streams that tell how they change. */
export class Watcher {
  list: WindowList = { windows: [], active: null };
  readonly mirrors: Mirrors;
  readonly restless: Restless;
  /** The list now, and whenever it differs. */
  readonly lists$: Observable<WindowList>;
  readonly announcements$: Observable<AnnouncementEvent>;
  /** Window, UI-diff, focus and announcement events. */
  readonly events$: Observable<EventBody>;
  private readonly lists = new ReplaySubject<WindowList>(1);
  private readonly batches = new Subject<AnnouncementBatch>();
  private readonly flushes = new Subject<void>();
  private readonly sources = new Subscription();
  /** Until when a notification that was dropped or masked may be on the screen. */
  private withheldUntil = Number.NEGATIVE_INFINITY;
  /** Until one is heard, nothing shows that the notifications on the screen pass through here. */
  private hasHeardNotification = false;
  private relistedAt = Number.NEGATIVE_INFINITY;

  constructor(private readonly context: WatcherContext) {
    const { clock, counters } = context;
    this.mirrors = new Mirrors(context);
    this.restless = new Restless(clock);
    this.lists$ = this.lists.pipe(
      distinctUntilChanged(
        (a, b) => a === b,
        (list) => JSON.stringify(list),
      ),
    );
    const describe = ({ window }: Mirror): Window => this.describe(window);
    const isNew = ({ bornAt }: Mirror): boolean => clock.now() - bornAt <= NEW_WINDOW_MS;
    this.announcements$ = this.batches.pipe(
      announcementEvents({
        clock,
        meter: counters.meter("announcements_heard"),
        window: (id) => this.mirrors.all.filter(({ window }) => window.id === id).map(describe)[0],
        censor: (event) => this.censor(event),
        isWanted: (event) =>
          event.source === "notification" ? this.mirrors.following && context.hears(event) : event.window !== undefined,
      }),
      share(),
    );
    this.events$ = merge(
      this.announcements$,
      this.lists$.pipe(windowEvents(clock, counters.meter("window_lists"), this.flushes)),
      this.lists$.pipe(leavingEvents(context.ignores)),
      this.mirrors.commits$.pipe(
        uiEvents({ clock, meter: counters.meter("tree_updates"), describe, isNew, flush$: this.flushes }),
      ),
      merge(this.lists$, this.mirrors.commits$).pipe(
        map(() => this.focus),
        focusEvents(),
      ),
    );
    this.mirrors.commits$.subscribe(({ mirror, before, differences }) => {
      if (before) this.restless.note(differences.map(({ change }) => subjectOf(mirror.window.id, change)));
    });
  }

  /**
   * Call it before a client is given a view with a cursor. Else a state that it has seen could still be held back, and
   * cancel out with a change back, of which it would then never hear.
   */
  flush(): void {
    this.flushes.next();
  }

  start(): void {
    this.sources.add(this.context.port.announcements$.subscribe((batch) => this.batches.next(batch)));
    this.sources.add(this.context.port.hints$.subscribe((batch) => this.mirrors.onHints(batch)));
    this.sources.add(this.context.windows.list$.subscribe((list) => this.accept(list)));
  }

  close(): void {
    this.sources.unsubscribe();
    this.mirrors.close();
    this.lists.complete();
  }

  /** The desktop is gone, and its windows with it. */
  vanish(): void {
    this.accept({ windows: [], active: null });
  }

  /** Asks the OS for the windows, rather than trust that its events have arrived, unless that was done within `maxAgeMs`. */
  async relist(signal: AbortSignal, maxAgeMs = 0): Promise<WindowList> {
    const now = this.context.clock.now();
    if (maxAgeMs > 0 && now - this.relistedAt < maxAgeMs) return this.list;
    this.relistedAt = now;
    this.accept(await this.context.windows.list(signal));
    return this.list;
  }

  window(id: string | null | undefined): WindowInfo | undefined {
    return withShell(this.list).find((window) => window.id === id);
  }

  describe(window: WindowInfo): Window {
    return toWindow(window, this.list.active);
  }

  get focus(): Focus | undefined {
    const active = this.window(this.list.active);
    const view = active && this.mirrors.find(active.id)?.view;
    return active && { window: this.describe(active), element: view && focusIn(view) };
  }

  /** Whether a picture must leave this window out, since it may show what no event would tell. */
  withholds({ notification }: WindowInfo): boolean {
    if (!notification) return false;
    const { clock, tellsCodes } = this.context;
    return this.hasHeardNotification ? clock.now() < this.withheldUntil : !tellsCodes();
  }

  private censor(event: AnnouncementEvent): AnnouncementEvent {
    const { clock, hears, tellsCodes } = this.context;
    const isNotification = event.source === "notification";
    if (!isNotification && !holdsNotifications(event)) return event;
    const text = tellsCodes() ? event.text : maskCodes(event.text, event.app);
    const isWithheld = text !== event.text || (isNotification && !hears(event));
    if (isWithheld) this.withheldUntil = clock.now() + WITHHELD_MS;
    this.hasHeardNotification ||= isNotification || isWithheld;
    return { ...event, text };
  }

  /** An ignored application's titles may name its secrets, so they stop here. */
  private accept({ windows, ...rest }: WindowList): void {
    const { desktop, ignores } = this.context;
    this.list = {
      ...rest,
      windows: windows.map((each) => ({ ...each, ...(desktop && { desktop }), ...(ignores(each) && { title: "" }) })),
    };
    this.mirrors.onWindows(this.list);
    this.lists.next(this.list);
  }
}
