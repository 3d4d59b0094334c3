/** The timeline of an archive, with its frames. */
import { sizeOf, thumbnail } from "../../../adapters/image/frames.js";
import { DeskError, messageOf } from "../../../streams/errors.js";
import type { Rect } from "../../../streams/model.js";
import type { ArchiveChoice } from "../../base/archive-choice.js";
import type { DaemonClient } from "../../client/client.js";
import { Archive, itemsOf } from "../../engine/archive/archive.js";
import { type ArchivedTurn, findRoot, listSessions } from "../../engine/archive/layout.js";
import { plural, rectText } from "../../engine/render/lines.js";
import { readJournal } from "./journal.js";
import {
  actionText,
  eventEntry,
  inOrder,
  MAX_ENTRIES,
  stepText,
  type Timeline,
  type TimelineEntry,
} from "./timeline.js";

const FRAME_WIDTH = 1280;
/** Older turns go without their frame, so that a browser still opens the file. */
const MAX_FRAMES = 500;
const MAX_FRAME_BYTES = 64 * 2 ** 20;
/** MiMo's answer to the last action may come this much later. */
const MIMO_AFTER_MS = 10 * 60_000;
const LOOKS = ["shot", "observe", "initial_observe", "wait"];

/** A turn of VISTA's, which has coordinates where ours have steps. */
function playText({ action, x, y, to_x, to_y, keys, scroll, text_length }: ArchivedTurn): string {
  if (action === "type") return typeof text_length === "number" ? `Typed ${plural(text_length, "character")}` : "Typed";
  if (action === "press" || action === "hotkey") return `Pressed ${Array.isArray(keys) ? keys.join("+") : "keys"}`;
  if (typeof scroll === "number") return `Scrolled ${scroll > 0 ? "up" : "down"} ${Math.abs(scroll)}`;
  const point = typeof x === "number" ? `${x}, ${y}` : action === "focus_window" ? "a window" : "";
  return stepText({ verb: action, app: typeof to_x === "number" ? `${point} to ${to_x}, ${to_y}` : point });
}

function turnEntry(turn: ArchivedTurn): TimelineEntry {
  const { action, steps, diff, pixels, status, active_window } = turn;
  const looked = LOOKS.includes(action);
  const title = looked ? `${action === "wait" ? "Waited, and looked" : "Looked"} at the screen` : playText(turn);
  const text = steps
    ? actionText(action, itemsOf(steps))
    : { title: status === "not_applied" ? `Tried ${action}` : title, parts: [] };
  const caused = itemsOf(diff).map(({ kind, lines }) => ({
    kind: kind as TimelineEntry["kind"],
    lines: itemsOf(lines).map(String),
  }));
  const drawn = pixels && [pixels.rect ? `~ pixels changed in ${rectText(pixels.rect)}` : "no pixel changed"];
  return {
    at: Date.parse(turn.time),
    kind: looked ? "look" : "action",
    title: text.title,
    details: [active_window?.title ?? "", `turn ${turn.turn}`],
    failure: status,
    parts: [...text.parts, ...caused, ...(drawn ? [{ kind: "ui" as const, lines: drawn }] : [])],
  };
}

/** The pixels that changed, else the point that was aimed at. */
function markOf({ pixels, region, x, y }: ArchivedTurn): Rect | undefined {
  const { rect } = pixels ?? {};
  if (rect) return { ...rect, x: rect.x - (region?.x ?? 0), y: rect.y - (region?.y ?? 0) };
  return typeof x === "number" && typeof y === "number" ? { x: x - 12, y: y - 12, width: 24, height: 24 } : undefined;
}

async function turnEntries(archive: Archive, notes: string[]): Promise<TimelineEntry[]> {
  const turns = await archive.history(MAX_ENTRIES);
  const older = archive.turns.keys.length - turns.length;
  const entries: TimelineEntry[] = [];
  let [frames, bytes, skipped] = [0, 0, 0];
  for (const turn of turns.reverse()) {
    const entry = turnEntry(turn);
    entries.push(entry);
    if (frames >= MAX_FRAMES || bytes >= MAX_FRAME_BYTES) skipped++;
    else {
      try {
        const file = await archive.frameWithHash(turn.turn, turn.sha256);
        entry.frame = { picture: await thumbnail(file, FRAME_WIDTH), size: await sizeOf(file), marked: markOf(turn) };
        frames++;
        bytes += entry.frame.picture.data.length;
      } catch (error) {
        entry.parts.push({ kind: entry.kind, lines: [`! ${messageOf(error)}`] });
      }
    }
  }
  if (skipped > 0) notes.push(`The frames of the oldest ${plural(skipped, "turn")} are left out.`);
  if (older > 0) notes.push(`The oldest ${plural(older, "turn")} ${older === 1 ? "is" : "are"} left out.`);
  return entries.reverse();
}

export async function archiveTimeline(place: ArchiveChoice, client: DaemonClient | undefined): Promise<Timeline> {
  const root = await findRoot(place);
  const ids = await listSessions(root);
  const id = place.session ?? ids[0];
  if (id === undefined || !ids.includes(id)) {
    const cure = ids.length > 0 ? `Pass one of: ${ids.slice(0, 20).join(", ")}.` : "Check the folder.";
    throw new DeskError("not_found", `There is no ${id === undefined ? "" : "such "}session in ${root.dir}. ${cure}`);
  }
  const archive = await Archive.open(root, id);
  const notes: string[] = [];
  const entries = await turnEntries(archive, notes);
  const [first, last] = [entries[0]?.at ?? 0, entries.at(-1)?.at ?? 0];
  for (const { time, summary, tags, evidence } of await archive.memories.find({ limit: MAX_ENTRIES })) {
    const details = [...tags.map((tag) => `#${tag}`), ...itemsOf(evidence).map(({ turn }) => `turn ${turn}`)];
    entries.push({ at: Date.parse(time), kind: "memory", title: summary, details, parts: [] });
  }
  // MiMo's events quote the conversation, so no archive holds them. The journal may still.
  const mimo = client ? (await readJournal(client, ["mimo"])).events.flatMap((event) => eventEntry(event) ?? []) : [];
  entries.push(...mimo.filter(({ at }) => at >= first && at <= last + MIMO_AFTER_MS));
  return inOrder(`Session ${id}`, entries, [...notes, ...archive.damage]);
}
