/** How long the person had each application in front. */
import type { Event, Whereabouts, Window } from "./model.js";

export interface TimeSpent {
  /** ISO times. All the durations add up to the time between them. */
  from: string;
  to: string;
  /** The longest first. */
  apps: { app: string; ms: number }[];
  away_ms: number;
  locked_ms: number;
  /** No window was active, or it is not known which. */
  unknown_ms: number;
}

/** How things stand. A person who can't be heard counts as present. */
export interface Standing {
  window?: Pick<Window, "id" | "app">;
  person?: Whereabouts;
}

export class TimeTally {
  private readonly apps = new Map<string, number>();
  private readonly rest = { away_ms: 0, locked_ms: 0, unknown_ms: 0 };
  private until: number;

  /** Events from before `from` only tell how things stood then. */
  constructor(
    private readonly from: number,
    private readonly standing: Standing,
  ) {
    this.until = from;
  }

  add(event: Event): void {
    this.advance(Date.parse(event.at));
    const { standing } = this;
    if (event.kind === "activity") standing.person = event.person;
    // Nobody sits at an isolated desktop.
    if ((event.kind !== "focus" && event.kind !== "window") || event.window.desktop) return;
    if (event.kind === "focus") standing.window = event.window;
    else if (
      event.window.id === standing.window?.id &&
      (event.op === "closed" || event.window.minimized || !event.window.active)
    )
      standing.window = undefined;
    else if (event.op !== "closed" && event.window.active && !event.window.minimized) standing.window = event.window;
  }

  at(now: number): TimeSpent {
    this.advance(now);
    const apps = [...this.apps].map(([app, ms]) => ({ app, ms })).sort((a, b) => b.ms - a.ms);
    return { from: new Date(this.from).toISOString(), to: new Date(this.until).toISOString(), apps, ...this.rest };
  }

  private advance(to: number): void {
    const ms = to - this.until;
    if (ms <= 0) return;
    this.until = to;
    const { window, person = "present" } = this.standing;
    if (person !== "present") this.rest[`${person}_ms`] += ms;
    else if (window) this.apps.set(window.app, (this.apps.get(window.app) ?? 0) + ms);
    else this.rest.unknown_ms += ms;
  }
}

/** How things stood before these events, given how they stand now. No event names the window that lost the focus. */
export function standingBefore(events: readonly Event[], now: Standing): Standing {
  const hasMoved = events.some((event) => event.kind === "focus" && !event.window.desktop);
  const first = events.find((event) => event.kind === "activity");
  // With no job before it, an idle state was told because the person came or went.
  const turned = first?.state === "idle" && first.person && (first.person === "present" ? "away" : "present");
  return { window: hasMoved ? undefined : now.window, person: turned || (first ?? now).person };
}
