/** A timeline as one HTML file that loads nothing. */
import { createHash } from "node:crypto";
import { plural } from "../../engine/render/lines.js";
import { SCRIPT, STYLE } from "./assets.js";
import type { EntryKind, Timeline, TimelineEntry, TimelinePart } from "./timeline.js";

const LABELS: Record<EntryKind, string> = {
  action: "Actions",
  ui: "Diffs",
  focus: "Focus",
  window: "Windows",
  announcement: "Notices",
  look: "Screenshots",
  memory: "Memories",
  mimo: "MiMo",
};
const MARKS = new Map(Object.entries({ "+": "added", "-": "removed", "~": "changed", "!": "problem" }));
/** A longer part is folded. */
const OPEN_LINES = 5;

/** A model needs a window's id. A person doesn't. */
const WINDOW_ID = /(?<=^\w+ window) \d+/;

class Markup {
  constructor(readonly text: string) {}
}

function textOf(value: unknown): string {
  if (value instanceof Markup) return value.text;
  if (Array.isArray(value)) return value.map(textOf).join("");
  if (value === undefined || value === null || value === false) return "";
  // Overrides of the writing direction could make one line read as another.
  return String(value)
    .toWellFormed()
    .replace(/[\u202a-\u202e\u2066-\u2069]/g, "\ufffd")
    .replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}

/** Whatever is put in is escaped, unless this function made it. */
function html(strings: TemplateStringsArray, ...values: unknown[]): Markup {
  return new Markup(String.raw({ raw: strings }, ...values.map(textOf)));
}

const dayOf = (at: number): string => new Date(at).toLocaleDateString("en-GB", { dateStyle: "full" });
const timeOf = (at: number): string => (Number.isNaN(at) ? "" : new Date(at).toTimeString().slice(0, 8));

/** One part for each run of a kind, so that a burst of small diffs folds too. */
function joined(parts: TimelinePart[]): TimelinePart[] {
  const runs: TimelinePart[] = [];
  for (const { kind, lines } of parts.filter((part) => part.lines.length > 0)) {
    if (runs.at(-1)?.kind === kind) runs.at(-1)?.lines.push(...lines);
    else runs.push({ kind, lines: [...lines] });
  }
  return runs;
}

function partHtml({ kind, lines }: TimelinePart): Markup {
  const rows = lines.map(
    (line) => html`<div class="${MARKS.get(line.charAt(0))}">${line.replace(WINDOW_ID, "")}</div>`,
  );
  const folds = lines.length > OPEN_LINES + 1;
  const rest =
    folds &&
    html`<details><summary>${plural(lines.length - OPEN_LINES, "more line")}</summary>${rows.splice(OPEN_LINES)}</details>`;
  return html`<div class="part" data-kind="${kind}">${rows}${rest}</div>`;
}

function frameHtml(
  { picture: { data, width, height }, size, marked }: NonNullable<TimelineEntry["frame"]>,
  title: string,
): Markup {
  const mark =
    marked &&
    html`<svg viewBox="0 0 ${size.width} ${size.height}" aria-hidden="true"><rect x="${marked.x}" y="${marked.y}" width="${marked.width}" height="${marked.height}" rx="4"/></svg>`;
  return html`<button class="frame" aria-label="Enlarge the frame: ${title}"><img alt="" loading="lazy" width="${width}" height="${height}" src="data:image/webp;base64,${data.toString("base64")}">${mark}</button>`;
}

function entryHtml({ at, kind, title, details, failure, parts, frame }: TimelineEntry, newDay: boolean): Markup {
  return html`${newDay && html`<li class="day"><h2>${dayOf(at)}</h2></li>`}
<li class="entry${failure && " failed"}" data-kind="${kind}" tabindex="-1"><time>${timeOf(at)}</time><div class="card"><div class="text">
<h3>${title} ${failure && html`<span class="failure">${String(failure).replaceAll("_", " ")}</span>`}</h3>
<p class="details">${details.filter(Boolean).map((detail) => html`<bdi>${detail}</bdi> `)}</p>
${joined(parts).map(partHtml)}</div>${frame && frameHtml(frame, title)}</div></li>`;
}

function spanText(entries: TimelineEntry[]): string {
  const times = entries.map(({ at }) => at).filter((at) => !Number.isNaN(at));
  const [first, last] = [times[0], times.at(-1)];
  if (first === undefined || last === undefined) return "nothing yet";
  return `${timeOf(first)} to ${timeOf(last)}${dayOf(first) === dayOf(last) ? "" : ` on ${dayOf(last)}`}`;
}

function filtersHtml(entries: TimelineEntry[]): Markup {
  const count = (kind: string): number =>
    entries.filter((entry) => [entry, ...entry.parts].some((each) => each.kind === kind)).length;
  const chip = (name: string, label: string, total: number): Markup | false =>
    total > 0 &&
    html`<label class="chip" data-kind="${name}"><input type="checkbox" value="${name}"${name !== "failed" && " checked"}>${label} <b>${total}</b></label>`;
  const kinds = Object.entries(LABELS).map(([kind, label]) => chip(kind, label, count(kind)));
  return html`${kinds}${chip("failed", "Only failures", entries.filter(({ failure }) => failure).length)}`;
}

/** In pieces, since the frames of a whole page would be in memory several times. */
export function* reportPage({ source, entries, notes }: Timeline): Generator<string> {
  const hash = (text: string): string => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
  const policy = `default-src 'none'; img-src data:; style-src ${hash(STYLE)}; script-src ${hash(SCRIPT)}`;
  const actions = plural(entries.filter(({ kind }) => kind === "action").length, "action");
  yield html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1"><title>deskwatch: ${source}</title><style>${new Markup(STYLE)}</style></head>
<body><header><div><h1>What happened on the desktop</h1><p>${source} · ${actions} · ${spanText(entries)}</p></div>
<button id="theme">Light or dark</button></header>
<search><input id="search" type="search" placeholder="Search" aria-label="Search" aria-keyshortcuts="/">
<div id="filters" role="group" aria-label="Show">${filtersHtml(entries)}</div></search>
<main>${notes.map((note) => html`<p class="note">${note}</p>`)}<ol>`.text;
  let day = "";
  for (const entry of entries) {
    const before = day;
    day = Number.isNaN(entry.at) ? day : new Date(entry.at).toDateString();
    yield entryHtml(entry, day !== before).text;
  }
  yield html`</ol>
<p id="count" role="status">${entries.length === 0 && "Nothing has happened yet."}</p></main>
<footer><kbd>/</kbd> search <kbd>j</kbd> <kbd>k</kbd> next and previous <kbd>Enter</kbd> enlarge <kbd>Esc</kbd> close</footer>
<dialog aria-label="Frame"><form method="dialog"><p></p><button>Close</button></form><div class="frame"></div></dialog>
<script>${new Markup(SCRIPT)}</script></body></html>
`.text;
}
