/** Who brought a change about. No system tells that, so it is inferred from whose input came just before. */
import type { TimestampProvider } from "rxjs";
import { type Cause, type EventBody, type Window, windowOf } from "./model.js";
import type { WindowList } from "./ports.js";

/** For so long after an input, changes count as its effect. That outlasts the time for which events are held back. */
export const AFTERMATH_MS = 1000;
/** So many of the latest jobs are remembered. */
const MAX_SPANS = 16;

/** One job's time at a desktop. */
export interface JobSpan {
  /** The job is about to send something to this program. Undefined for an action that is aimed at no window. */
  aimAt(pid: number | undefined): void;
  end(): void;
}

interface SpanRecord {
  /** Stands for whoever asked for the job. */
  owner?: object;
  pids: Set<number | undefined>;
  /** The windows that were open when it began. A list is never changed, only replaced. */
  known: WindowList;
  endedAt?: number;
}

export interface CauseSources {
  clock: TimestampProvider;
  list(): WindowList;
  /** When the person last typed or moved the mouse, or -Infinity. Undefined while that can't be heard. */
  personAt(): number | undefined;
}

export class Causes {
  private readonly spans: SpanRecord[] = [];

  constructor(private readonly sources: CauseSources) {}

  begin(owner?: object): JobSpan {
    const record: SpanRecord = { owner, pids: new Set(), known: this.sources.list() };
    if (this.spans.push(record) > MAX_SPANS) this.spans.shift();
    return {
      aimAt: (pid) => void record.pids.add(pid),
      end: () => {
        record.endedAt ??= this.sources.clock.now();
      },
    };
  }

  /** The event with its cause, if that can be told. */
  mark<T extends EventBody>(event: T): T & { cause?: Cause } {
    const cause = this.causeOf(event);
    return cause ? { ...event, cause } : event;
  }

  /** Whether a change in this window, or without one anywhere, may be the effect of a job of this owner's. */
  isEffectOf(owner: object, window: Window | undefined): boolean {
    const now = this.sources.clock.now();
    const reaches = ({ pids, known }: SpanRecord): boolean =>
      !window || pids.has(window.pid) || !known.windows.some(({ id }) => id === window.id);
    return this.spans.some(
      (span) => span.owner === owner && now - (span.endedAt ?? now) <= AFTERMATH_MS && reaches(span),
    );
  }

  private causeOf(event: EventBody): Cause | undefined {
    const { clock, list, personAt } = this.sources;
    const window = windowOf(event);
    if (!window) return event.kind === "announcement" ? "application" : undefined;
    const isRecent = (at: number): boolean => clock.now() - at <= AFTERMATH_MS;
    // The person's input goes to the program in front, or moves the focus or a window.
    const { windows, active } = list();
    const isInReach =
      event.kind === "focus" || event.kind === "window" || windows.find(({ id }) => id === active)?.pid === window.pid;
    const inputAt = personAt();
    const relevantInputAt = inputAt !== undefined && isRecent(inputAt) && isInReach ? inputAt : undefined;
    // A job that has ended counts for a little longer, unless the person's input came after it.
    const spans = this.spans.filter(
      ({ endedAt }) => endedAt === undefined || (isRecent(endedAt) && endedAt >= (relevantInputAt ?? endedAt)),
    );
    if (spans.some(({ pids }) => pids.has(window.pid))) return "agent";
    if (relevantInputAt !== undefined) return "person";
    // An action may start another program, or close a window and so give the focus to another's.
    const isNew = ({ known }: SpanRecord): boolean => !known.windows.some(({ id }) => id === window.id);
    if (spans.some((span) => isNew(span) || event.kind === "focus")) return "agent";
    return inputAt === undefined && isInReach ? undefined : "application";
  }
}
