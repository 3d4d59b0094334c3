/** What a report shows. Every string may come from an application or a file, and stays text. */
import type { Picture } from "../../../adapters/image/frames.js";
import type { Event, Kind, Rect } from "../../../streams/model.js";
import { eventLines } from "../../engine/render/events.js";
import { plural } from "../../engine/render/lines.js";

/** Past this, the oldest entries are left out. */
export const MAX_ENTRIES = 5000;

export type EntryKind = Exclude<Kind, "activity" | "rule"> | "action" | "look" | "memory";

/** Lines as results give them: `+` added, `-` removed, `~` changed. */
export interface TimelinePart {
  kind: EntryKind;
  lines: string[];
}

export interface TimelineEntry {
  /** In milliseconds. NaN if a record gives none. */
  at: number;
  kind: EntryKind;
  title: string;
  /** Small print, such as the window and the turn. */
  details: string[];
  /** The code with which it failed or was refused. */
  failure?: string;
  parts: TimelinePart[];
  /** `marked`: in the frame's own pixels, of which the picture may have fewer. */
  frame?: { picture: Picture; size: Pick<Rect, "width" | "height">; marked?: Rect };
}

export interface Timeline {
  source: string;
  /** The oldest entry comes first. */
  entries: TimelineEntry[];
  /** Each says what is missing from the report, and why. */
  notes: string[];
}

const VERBS = new Map(
  Object.entries({
    click: "Clicked",
    double_click: "Double-clicked",
    type: "Typed into",
    press: "Pressed keys in",
    hotkey: "Pressed keys in",
    move: "Moved to",
    scroll: "Scrolled",
    drag: "Dragged",
    launch: "Launched",
    focus: "Focused",
    focus_window: "Focused",
    close: "Asked to close",
    invoke: "Invoked",
    toggle: "Toggled",
    check: "Checked",
    uncheck: "Unchecked",
    select: "Selected in",
    set_value: "Set",
    expand: "Expanded",
    collapse: "Collapsed",
    minimize: "Minimized",
    maximize: "Maximized",
    restore: "Restored",
    send_turn: "Sent a turn to",
  }),
);

const WINDOW_VERBS = { opened: "Opened", closed: "Closed", changed: "Moved or renamed" };

export interface LoggedStep {
  verb: string;
  app?: string;
  ref?: string;
  role?: string;
  name?: string;
}

export function stepText({ verb, app, ref, role, name }: LoggedStep): string {
  const element = role && `${role} ${name ? `“${name}”` : ref}`;
  return `${VERBS.get(verb) ?? String(verb).replaceAll("_", " ")} ${element ?? app ?? ""}`.trim();
}

/** An action's title and, where it had several steps, those. */
export function actionText(tool: string, steps: LoggedStep[]): Pick<TimelineEntry, "title" | "parts"> {
  if (steps.length <= 1) return { title: steps[0] ? stepText(steps[0]) : `Tried ${tool}`, parts: [] };
  const lines = steps.map((step, at) => `${at + 1}. ${stepText(step)}`);
  return { title: `Ran ${plural(steps.length, "step")}`, parts: [{ kind: "action", lines }] };
}

/** An event that no action accounts for. Of the activity stream only a pause is news: actions have their own entries. */
export function eventEntry(event: Event): TimelineEntry | undefined {
  const entry = { at: Date.parse(event.at), details: [] as string[], parts: [] };
  if (event.kind === "activity")
    return event.state === "paused" ? { ...entry, kind: "action", title: "The person paused all actions" } : undefined;
  if (event.kind === "mimo") {
    const parts = [{ kind: event.kind, lines: eventLines(event) }];
    return { ...entry, kind: event.kind, title: `MiMo: ${event.event}`, details: [event.session], parts };
  }
  if (event.kind === "announcement")
    return { ...entry, kind: event.kind, title: `Notice: ${event.text}`, details: [event.app] };
  if (event.kind === "rule") return { ...entry, kind: "action", title: `Rule “${event.rule}”: ${event.op}` };
  const { id, title, app } = event.window;
  const window = title ? `“${title}”` : "a window";
  const common = { ...entry, kind: event.kind, details: [app] };
  if (event.kind === "window") return { ...common, title: `${WINDOW_VERBS[event.op]} ${window}` };
  if (event.kind === "focus") {
    const { element } = event;
    const part = element ? `${element.role} ${element.name && `“${element.name}” `}in ` : "";
    return { ...common, title: `Focus on ${part}${window}` };
  }
  const lines = eventLines(event, id);
  return lines.length > 0 ? { ...common, title: `Changes in ${window}`, parts: [{ kind: "ui", lines }] } : undefined;
}

export function inOrder(source: string, entries: TimelineEntry[], notes: string[]): Timeline {
  // An entry without a time stays after the one before it.
  let last = 0;
  const timed = entries.map((entry) => {
    last = entry.at || last;
    return { entry, at: last };
  });
  const extra = entries.length - MAX_ENTRIES;
  return {
    source,
    entries: timed
      .sort((a, b) => a.at - b.at)
      .slice(-MAX_ENTRIES)
      .map(({ entry }) => entry),
    notes: extra > 0 ? [...notes, `The oldest ${extra} ${extra === 1 ? "entry is" : "entries are"} left out.`] : notes,
  };
}
