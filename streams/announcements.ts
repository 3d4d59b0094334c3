/** What a screen reader would speak unasked: live regions, announcements and desktop notifications. */
import {
  asyncScheduler,
  filter,
  map,
  mergeMap,
  type Observable,
  type OperatorFunction,
  type SchedulerLike,
  Subject,
} from "rxjs";
import { coalesce } from "./bounded.js";
import { Meter } from "./counters.js";
import type { EventBody, Window } from "./model.js";
import { type Announcement, type AnnouncementBatch, NODE_TEXT_CHARS } from "./ports.js";
import { cut } from "./text.js";

const BATCH_MS = 50;
const BATCH_SIZE = 20;
/** The same words again this soon are an echo: one change raises several events, and GNOME forwards notifications. */
const ECHO_MS = 300;

/** An adapter's side of `Accessibility.announcements$`: it bounds a flood before that crosses IPC. */
export class AnnouncementQueue {
  readonly announcements$: Observable<AnnouncementBatch>;
  private readonly heard = new Subject<Announcement>();
  private readonly meter = new Meter();
  private reported = 0;

  constructor(clock: SchedulerLike = asyncScheduler) {
    this.announcements$ = this.heard.pipe(
      coalesce({ ms: BATCH_MS, max: BATCH_SIZE, clock, meter: this.meter }),
      map((heard) => {
        const lost = this.meter.lost - this.reported;
        this.reported += lost;
        return { heard, lost };
      }),
    );
  }

  push(announcement: Announcement): void {
    const text = cut(announcement.text.trim(), NODE_TEXT_CHARS);
    if (text !== "") this.heard.next({ ...announcement, text });
  }

  /** For events that were not even looked at. They are reported with the next batch. */
  skip(count: number): void {
    this.meter.drop("flood", count);
  }
}

export type AnnouncementEvent = EventBody & { kind: "announcement" };

export interface AnnouncementOptions {
  clock: SchedulerLike;
  meter: Meter;
  window(id: string): Window | undefined;
  /** Gives the announcement as far as it may be told. */
  censor(event: AnnouncementEvent): AnnouncementEvent;
  /** False for what nobody watches for, or may hear. */
  isWanted(event: AnnouncementEvent): boolean;
}

export function announcementEvents(
  options: AnnouncementOptions,
): OperatorFunction<AnnouncementBatch, AnnouncementEvent> {
  const { clock, meter } = options;
  let recent: { words: string; at: number }[] = [];
  const toEvent = ({ source, text, app = "", window: id }: Announcement): AnnouncementEvent => {
    const window = id === undefined ? undefined : options.window(id);
    return { kind: "announcement", source, text, app: window?.app ?? app, ...(window && { window }) };
  };
  const passes = (event: AnnouncementEvent): boolean => {
    const [words, at] = [`${event.app} ${event.text}`, clock.now()];
    recent = recent.filter((each) => at - each.at < ECHO_MS);
    const why = !options.isWanted(event) ? "unwatched" : recent.some((each) => each.words === words) && "conflated";
    if (why) {
      meter.drop(why);
      return false;
    }
    recent.push({ words, at });
    meter.delivered++;
    return true;
  };
  return (batches) =>
    batches.pipe(
      mergeMap(({ heard, lost }) => {
        meter.produced += heard.length + lost;
        meter.drop("flood", lost);
        return heard.map((each) => options.censor(toEvent(each)));
      }),
      filter(passes),
    );
}
