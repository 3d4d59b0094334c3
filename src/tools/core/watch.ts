import { filter, map, merge, timer } from "rxjs";
import { z } from "zod";
import { hasCode } from "../../../streams/errors.js";
import type { JournalPage } from "../../../streams/journal.js";
import { type Event, KINDS, type Kind, windowOf } from "../../../streams/model.js";
import { fold } from "../../../streams/text.js";
import { first, inTime } from "../../../streams/wait.js";
import type { Call } from "../../engine/call/call.js";
import { needConnection } from "../../engine/call/session.js";
import { MAIN } from "../../engine/desktops/desktops.js";
import { storyLines } from "../../engine/render/events.js";
import { plural } from "../../engine/render/lines.js";
import { HINTS_ONLY, ignoresEvent, mirroring, ON_READ, WHILE_WAITING } from "../../engine/windows/look.js";
import { matchFolded } from "../../engine/windows/names.js";
import { ignores, windowsNamed } from "../../engine/windows/naming.js";
import { everywhere, on, relistAll } from "../../engine/windows/routing.js";
import { event, phrase } from "../kit/shapes.js";
import { defineTool, type Reply } from "../kit/tool.js";

/** The events of one page, as JSON. The rest comes with the next call. */
const PAGE_BYTES = 2 ** 20;
/** How long an answer waits for a window that has just opened to show its content, or for a slow application. */
const CATCH_UP_MS = 1500;
const MAX_NAMED_WINDOWS = 4;

const input = z.object({
  since: phrase.optional().describe("A cursor. Default: where your last such watch ended."),
  kinds: z.array(z.enum(KINDS)).max(20).optional().describe("Default: all."),
  window: phrase.optional().describe("Only events of such windows."),
  timeout_s: z.number().min(0).max(55).default(0).describe("Default 0."),
  max_events: z.int().min(1).max(1000).default(100).describe("Default 100."),
});
type Arguments = z.output<typeof input>;

/** Titles change and windows close, so an event is matched by what it says, and by the windows that match now. */
function eventFilter(call: Call, name: string | undefined): (event: Event) => boolean {
  const wanted = fold(name ?? "");
  return (each) => {
    if (ignoresEvent(call, each)) return false;
    if (name === undefined) return true;
    const own = windowOf(each);
    if (!own) return false;
    const { id, title, app, desktop = MAIN } = own;
    const there = on(call, call.core.desktops.named(desktop) ?? call.desktop);
    const owner = there.desktop.watcher.window(id)?.owner;
    return (
      id === name.trim() ||
      [title, app].some((text) => matchFolded(fold(text), wanted) > 0) ||
      windowsNamed(there, name).some((window) => window.id === id || window.id === owner)
    );
  };
}

/** Reads what the watched windows have announced, and re-checks those whose last scan is older than `maxAgeMs`. */
async function catchUp(call: Call, name: string | undefined, maxAgeMs: number): Promise<void> {
  const mirrors = everywhere(call).flatMap((there) => {
    const { watcher } = there.desktop;
    const windows =
      name === undefined
        ? [watcher.window(watcher.list.active)]
        : windowsNamed(there, name).slice(0, MAX_NAMED_WINDOWS);
    return windows.flatMap((window) => (window && !ignores(call, window) ? [watcher.mirrors.use(window)] : []));
  });
  await briefly(call, (signal) => mirrors.map((mirror) => mirror.refresh({ maxAgeMs }, signal)));
}

async function briefly(call: Call, start: (signal: AbortSignal) => Promise<void>[]): Promise<void> {
  await inTime(CATCH_UP_MS, call.core.clock, call.signal, (signal) => Promise.all(start(signal)));
}

async function waitForEvents(
  args: Arguments,
  call: Call,
  read: () => JournalPage,
  accept: (event: Event) => boolean,
  needsMirrors: boolean,
): Promise<JournalPage> {
  const { journal, clock, desktops } = call.core;
  const started = clock.now();
  const deadline = started + args.timeout_s * 1000;
  const isNews = (page: JournalPage): boolean => page.events.length > 0 || page.lost > 0 || page.reset;
  const arrival = journal.events$.pipe(filter(accept));
  // Changes that raise no event are looked for less and less often, so that a long quiet wait costs next to nothing.
  for (let maxAgeMs = ON_READ.maxAgeMs; ; maxAgeMs = Math.max(WHILE_WAITING.maxAgeMs, (clock.now() - started) / 3)) {
    if (isNews(read())) break;
    if (needsMirrors) {
      const checked = catchUp(call, args.window, maxAgeMs);
      await first(args.timeout_s > 0 ? merge(checked, arrival) : checked, call.signal);
    }
    const left = deadline - clock.now();
    if (left <= 0 || isNews(read())) break;
    const pause = Math.max(WHILE_WAITING.maxAgeMs, (clock.now() - started) / 3);
    await first(
      merge(arrival, timer(needsMirrors ? Math.min(left, pause) : left, clock).pipe(map(() => null))),
      call.signal,
    );
  }
  const arriving = needsMirrors
    ? desktops.all.flatMap(({ watcher }) => watcher.mirrors.all).filter((mirror) => mirror.arriving)
    : [];
  if (arriving.length > 0) await briefly(call, (signal) => arriving.map((mirror) => mirror.ready(HINTS_ONLY, signal)));
  return read();
}

function pageText({ events, cursor, more, lost, reset }: JournalPage): string {
  const lines = storyLines(events);
  return [
    ...(reset ? ["reset: the daemon has restarted since that cursor, so refs from before are stale"] : []),
    ...(lost > 0 ? [`lost: ${plural(lost, "event")} fell off the journal; map again to be sure`] : []),
    ...(lines.length > 0 ? lines : ["no events"]),
    `cursor ${cursor}${more ? " (more events wait: call again)" : ""}`,
  ].join("\n");
}

async function run(args: Arguments, call: Call): Promise<Reply> {
  const { session, core } = call;
  const kinds: readonly Kind[] = args.kinds?.length ? KINDS.filter((kind) => args.kinds?.includes(kind)) : KINDS;
  const filters = `${kinds} ${args.window ?? ""}`;
  if (args.since === undefined) {
    needConnection(session, "since", `the cursor of your last result, or "${core.journal.cursor}" to begin now`);
  }
  const since = args.since ?? session.cursors.get(filters) ?? session.connectedAt;
  const inWindow = eventFilter(call, args.window);
  const accept = (each: Event): boolean => kinds.includes(each.kind) && inWindow(each);
  const read = (): JournalPage =>
    core.journal.read({ since, kinds, accept, maxEvents: args.max_events, maxBytes: PAGE_BYTES });
  const needsMirrors = kinds.some((kind) => kind === "ui" || kind === "focus" || kind === "announcement");
  const wait = (): Promise<JournalPage> => waitForEvents(args, call, read, accept, needsMirrors);

  let page = read();
  if (kinds.every((kind) => kind === "mimo" || kind === "activity")) page = await wait();
  else {
    try {
      await relistAll(call);
      page = await mirroring(call, wait);
    } catch (error) {
      // MiMo and activity events need no desktop.
      if (!hasCode(error, "no_desktop") || page.events.length === 0) throw error;
    }
  }
  session.cursors.set(filters, page.cursor);
  return { text: pageText(page), data: () => ({ ...page }) };
}

export const watch = defineTool({
  name: "watch",
  description:
    "What happened since your last watch: focus moves, windows that opened (with their content) or closed, UI changes, " +
    "announcements and notifications, MiMo and activity events. With timeout_s it waits for a first event.",
  input,
  output: z.looseObject({
    events: z.array(event),
    cursor: z.string(),
    more: z.boolean(),
    lost: z.number(),
    reset: z.boolean(),
  }),
  effect: "reads",
  run,
});
