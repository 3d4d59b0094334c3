import { z } from "zod";
import { DeskError, hasCode } from "../../../streams/errors.js";
import type { Freshness, Mirror } from "../../../streams/mirror/mirror.js";
import { toElement, type View } from "../../../streams/mirror/view.js";
import type { WindowInfo } from "../../../streams/ports.js";
import { quote } from "../../../streams/text.js";
import { inTime } from "../../../streams/wait.js";
import type { Call } from "../../engine/call/call.js";
import { type Hunt, MISS_BY_OCR, search } from "../../engine/query/search.js";
import { containing, parseSelector, type Selector } from "../../engine/query/selector.js";
import { asShown, shownValues } from "../../engine/query/shown.js";
import type { Sighting } from "../../engine/query/sought.js";
import { findRef, hasLeft, lostRef } from "../../engine/query/target.js";
import { elementLine, windowLine } from "../../engine/render/lines.js";
import { mirroring, scopeOf, until, WHILE_WAITING } from "../../engine/windows/look.js";
import { ignores, refuseIgnored, windowsNamed, workingWindow } from "../../engine/windows/naming.js";
import { desktopFor, on, relistAll, withWindow } from "../../engine/windows/routing.js";
import { element, lang, phrase, targetArgument, window, windowArgument, withOcr } from "../kit/shapes.js";
import type { Reply } from "../kit/tool.js";
import { defineLook, type StepResult } from "./define.js";
import { mapWhole } from "./map.js";

/** A look that is under way when the time is up may take this much longer. */
const GRACE_MS = 3000;
const MAX_WINDOWS = 6;

const input = z.object({
  target: targetArgument.optional(),
  text: phrase.optional().describe("Text anywhere, or within target."),
  window: windowArgument,
  state: z.enum(["present", "absent", "enabled", "focused", "checked"]).default("present").describe("Default present."),
  timeout_s: z.number().min(0).max(55).default(10).describe("Default 10."),
  ocr: withOcr,
  lang,
});
type Arguments = z.output<typeof input>;

const IS: Partial<Record<Arguments["state"], (view: View) => boolean>> = {
  enabled: ({ states }) => !states.includes("disabled"),
  focused: ({ holdsFocus }) => holdsFocus,
  checked: ({ states }) => states.includes("checked"),
};

interface Outcome {
  matched: boolean;
  window?: WindowInfo;
  sighting?: Sighting;
  /** What could not be searched. */
  unsearched?: string;
  ocr?: boolean;
}

function windowOutcome(call: Call, name: string, state: Arguments["state"]): Outcome | undefined {
  const windows = windowsNamed(call, name);
  if (state === "absent") return windows.length === 0 ? { matched: true } : undefined;
  const match = windows.find(({ id }) => state !== "focused" || id === call.desktop.watcher.list.active);
  return match && { matched: true, window: match };
}

/** While no dialog is open, `dialog` must not fall back on a name such as "Open dialog". */
function selectorOf(target: string): Selector {
  return target.trim() === "dialog" ? { source: "dialog", readings: [{ role: "dialog" }] } : parseSelector(target);
}

function asksForDialog(selector: Selector | undefined): boolean {
  return !!selector && selector.ref === undefined && selector.readings[0]?.role === "dialog";
}

/** A dialog is a window, and so no element. The role in a selector means those too, by their titles. */
function asDialog(mirror: Mirror): View[] {
  return mirror.view && isDialog(mirror) ? [{ ...mirror.view, role: "dialog", name: mirror.window.title }] : [];
}

const isDialog = ({ window, view }: Mirror): boolean => window.kind === "dialog" || view?.role === "dialog";

/** The map of a dialog that this connection has not seen. */
async function newDialog(call: Call, window: WindowInfo | undefined): Promise<Reply | undefined> {
  const { session, desktop } = call;
  if (!window || session.seen.has(window.id) || ignores(call, window)) return undefined;
  if (window.kind !== "dialog" && desktop.watcher.mirrors.find(window.id)?.view?.role !== "dialog") return undefined;
  // It was there, so the wait has succeeded even if it can't be read.
  return mapWhole(window.id, call).catch(() => undefined);
}

/** The call on the desktop that has the window now. One that is named may yet open on any. */
function onDesktopOf(call: Call, name: string | undefined): Call {
  if (name === undefined) return call;
  const matching = withWindow(call, name);
  return on(call, matching.find(({ name }) => name === call.session.desktop) ?? matching[0] ?? call.core.desktops.main);
}

/** The windows to search. `known` were open when the wait began. */
function windowsFor(call: Call, args: Arguments, selector: Selector | undefined, known: Set<string>): WindowInfo[] {
  const { watcher } = call.desktop;
  if (selector?.ref !== undefined) {
    const window = findRef(call, selector.ref)?.mirror.window;
    if (!window && !(args.state === "absent" && hasLeft(call, selector.ref))) throw lostRef(call, selector.ref);
    return window ? [window] : [];
  }
  if (args.window !== undefined) return windowsNamed(call, args.window).map((each) => refuseIgnored(call, each));
  const opened = watcher.list.windows.filter(({ id }) => !known.has(id));
  // One that opened just before this call may not have been given the focus.
  const unread = asksForDialog(selector)
    ? watcher.list.windows.filter(
        (each) => each.kind === "dialog" && !each.minimized && !call.session.seen.has(each.id) && !ignores(call, each),
      )
    : [];
  const all = [workingWindow(call), watcher.window(watcher.list.active), ...opened, ...unread];
  return [...new Set(all.filter((each) => !!each))];
}

async function waitForElement(args: Arguments, asked: Call): Promise<Outcome> {
  const { watcher } = asked.desktop;
  const { clock } = asked.core;
  const { target, text, state } = args;
  const selector = target === undefined ? undefined : selectorOf(target);
  const known = new Set(watcher.list.windows.map(({ id }) => id));
  const timeoutMs = args.timeout_s * 1000;
  const end = clock.now() + timeoutMs + GRACE_MS;
  let call = asked;
  let windows: WindowInfo[] = [];

  const scope = async (): ReturnType<Hunt["scope"]> => {
    call = onDesktopOf(call, args.window);
    windows = windowsFor(call, args, selector, known);
    return { call, mirrors: scopeOf(call, windows.slice(0, MAX_WINDOWS)) };
  };
  const prepare = async (mirror: Mirror, freshness: Freshness): Promise<void> => {
    const read = async (signal: AbortSignal): Promise<void> => {
      await mirror.refresh(freshness, signal);
      if (!args.ocr || call.desktop.sources.byWindow.has(mirror.window.id)) return;
      const { addOcr } = await import("../../engine/pixels/ocr-source.js");
      await addOcr({ ...call, signal }, mirror, args.lang).catch((error) => {
        // A window that can't be pictured yet may be in a moment.
        throw hasCode(error, "covered") ? new DeskError("stale", error.message) : error;
      });
    };
    if (!(await inTime(Math.max(end - clock.now(), GRACE_MS), clock, call.signal, read)))
      throw new DeskError("timeout", "it was not read in time. Wait again");
  };
  const sought = { selector, text, is: IS[state], also: asksForDialog(selector) ? asDialog : undefined };
  const wants = state === "absent" ? "gone" : "any";
  const findings = await search(asked, { sought, scope, prepare, wants, timeoutMs, freshness: WHILE_WAITING });
  const [sighting] = findings.found;
  if (sighting)
    return state === "absent" ? { matched: false } : { matched: true, window: sighting.mirror.window, sighting };
  // The last look may itself have lost the ref, which is then stale.
  windows = windowsFor(call, args, selector, known);
  const tooMany =
    windows.length > MAX_WINDOWS
      ? `all but ${MAX_WINDOWS} of ${windows.length} windows: pass the id of one`
      : undefined;
  const unsearched = findings.unsearched ?? tooMany;
  return { matched: state === "absent" && !unsearched, unsearched, ocr: findings.ocr };
}

async function waitForWindow({ window = "", state, timeout_s }: Arguments, call: Call): Promise<Outcome> {
  const look = async (): Promise<Outcome | undefined> => windowOutcome(onDesktopOf(call, window), window, state);
  return (await until(call, timeout_s * 1000, look)) ?? { matched: false };
}

/** The element that matched and those that hold the text, or none where it is a window that matched. */
async function viewsOf(call: Call, { mirror, view, pieces = [] }: Sighting): Promise<View[]> {
  if (view.id === mirror.view?.id) return [];
  const views = [view, ...pieces.filter(({ id }) => id !== view.id)];
  const shown = await shownValues(call, mirror, views);
  return views.map((each) => asShown(each, shown));
}

async function wait(args: Arguments, asked: Call, inSteps: boolean): Promise<StepResult> {
  const { clock } = asked.core;
  const started = clock.now();
  const isForWindow = args.target === undefined && args.text === undefined;
  const { matched, window, sighting, unsearched, ocr } = await (isForWindow ? waitForWindow : waitForElement)(
    args,
    asked,
  );
  const elapsed_ms = clock.now() - started;
  const call = onDesktopOf(asked, args.window);
  const isMissing = args.window !== undefined && !window && windowsNamed(call, args.window).length === 0;
  const noWindow = isMissing && !(isForWindow && matched);

  const where = window && call.desktop.watcher.describe(window);
  const [view, ...others] = sighting ? await viewsOf(call, sighting) : [];
  // Among steps, the job's diff tells of a new dialog.
  const content = view || inSteps ? undefined : await newDialog(call, window);
  const lines = [
    `${matched ? args.state : "not matched"} after ${elapsed_ms} ms`,
    noWindow && `no window matches ${quote(args.window ?? "")}: call windows to see what is open`,
    unsearched && `not known, since the search was incomplete in ${unsearched}`,
    ocr && MISS_BY_OCR,
    content?.text ?? (where && windowLine(where)),
    ...(view ? [view, ...others] : []).map((each) => ` ${elementLine(each)}`),
    sighting?.excerpt && `  ${sighting.excerpt}`,
  ];
  return {
    text: lines.filter(Boolean).join("\n"),
    data: {
      matched,
      elapsed_ms,
      ...(noWindow && { no_window: true }),
      ...(unsearched && { incomplete: true }),
      ...(ocr && { ocr }),
      ...(where && { window: where }),
      ...(view && { element: toElement(view) }),
      ...(content && { elements: content.data?.().elements }),
    },
  };
}

export const waitFor = defineLook({
  name: "wait_for",
  description:
    "Wait until an element, a text or a window is there, gone, enabled, focused or checked. Without window it looks in the " +
    'working, active and new windows. Target "dialog" gives a new one\'s content. A time-out answers not matched.',
  input,
  output: z.looseObject({
    matched: z.boolean(),
    incomplete: z.boolean().optional(),
    no_window: z.boolean().optional(),
    ocr: z.boolean().optional(),
    element: element.optional(),
    elements: z.array(element).optional(),
    window: window.optional(),
    elapsed_ms: z.number(),
  }),
  check({ target, text, window: name, state }) {
    if (target !== undefined) parseSelector(target);
    if (text) containing([], text);
    if (target !== undefined || text) return;
    if (name === undefined) throw new DeskError("invalid", "Pass what to wait for: target, text or window.");
    if (state === "checked") throw new DeskError("invalid", "A window can't be checked. Pass a target too.");
  },
  async look(args, call, inSteps) {
    await relistAll(call);
    // A window that is named may yet open on any desktop.
    const desktop = args.window === undefined ? await desktopFor(call, args, "working") : undefined;
    const there = desktop ? on(call, desktop) : call;
    return mirroring(call, () => wait({ ...args, text: args.text || undefined }, there, inSteps));
  },
});
