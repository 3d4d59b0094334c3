/** Finds a step's window and element again, or says why what is there is not what was saved. It never guesses. */
import { DeskError } from "../../../streams/errors.js";
import { focusIn, focusPaths, type View } from "../../../streams/mirror/view.js";
import type { Point } from "../../../streams/model.js";
import type { WindowInfo } from "../../../streams/ports.js";
import { fold, quote } from "../../../streams/text.js";
import { withShell } from "../../../streams/windows.js";
import type { LookingCall } from "../call/call.js";
import { isCalled } from "../desktops/levels.js";
import { areaInView } from "../input/aim.js";
import { parseSelector } from "../query/selector.js";
import { elementLine, windowLabel, windowLine } from "../render/lines.js";
import { ON_READ, problemOf, scopeOf } from "../windows/look.js";
import { likeliest } from "../windows/names.js";
import { ignores, labelFor, likeness, modalOver, refuseIgnored } from "../windows/naming.js";
import {
  addressAround,
  ancestorsOf,
  everythingIn,
  focusSelector,
  isNameless,
  marksOf,
  matchesOf,
  messageAround,
  ownSelector,
  type Sighted,
} from "./marks.js";
import type { FlowStep, Marks, Seen } from "./step.js";
import { hasInputs, isSamePage, saysTheSame } from "./wording.js";

const CANDIDATES = 8;
const CLUES = ["id", "in", "after", "before"] as const;

type Clues = Marks & Pick<Seen, "inputs">;

const missing = (message: string, there: string[] = []): DeskError =>
  new DeskError("not_found", message, { data: { there: there.slice(0, CANDIDATES) } });

/** The windows in which a run works, by their numbers in `seen`. */
export type Bound = Map<number, string>;

/**
 * A window in which the run has worked stays the one that is meant, whatever becomes of its title. But not if it is another
 * input's, or if a step has just opened its like, as each turn of a loop may.
 */
export function findWindow(
  call: LookingCall,
  name: string,
  seen: Seen,
  bound: Bound,
  isOwn: (id: string) => boolean,
): WindowInfo {
  const { watcher } = call.desktop;
  refuseIgnored(call, { app: name });
  const all = withShell(watcher.list).filter((window) => window.kind !== "popup" && !ignores(call, window));
  const ofApp = all.filter((window) => isCalled(window, name));
  const named = ofApp.length > 0 ? ofApp : all.filter((window) => likeness(window, fold(name)) > 0);
  const alike = named.filter(
    ({ kind, title }) =>
      (kind === "dialog") === !!seen.dialog &&
      (seen.title === undefined || saysTheSame(title, seen.title, seen.inputs)),
  );
  const known = all.find(({ id }) => id === bound.get(seen.window ?? 0));
  const successor = alike.find(({ id }) => id === call.session.working[0] && ![...bound.values()].includes(id));
  if (known && hasInputs(known.title, seen.title, seen.inputs)) return successor ?? known;
  const [found, rival] =
    [alike.filter(({ id }) => isOwn(id)), alike.filter(({ title }) => title === seen.title), alike].find(
      (each) => each.length > 0,
    ) ?? [];
  const there = (rival ? alike : named).map((window) => windowLine(watcher.describe(window)));
  const wanted = `${seen.dialog ? "dialog" : "window"}${seen.title ? ` ${quote(seen.title)}` : ""} of ${quote(name)}`;
  if (!found) throw missing(`There is no ${wanted}.`, there);
  if (rival) throw new DeskError("ambiguous", `More than one is like the ${wanted}. Pass window.`, { data: { there } });
  return found;
}

/** The window's elements, those of its open menus first. Rejects while it can't be worked in. */
async function contentsOf(call: LookingCall, window: WindowInfo): Promise<Sighted[][]> {
  const { watcher } = call.desktop;
  const modal = modalOver(watcher.list, window);
  const mirrors = scopeOf(call, [modal ?? window]);
  await Promise.all(mirrors.map((mirror) => mirror.ready(ON_READ, call.signal)));
  const contents = mirrors.map((mirror) => (mirror.view ? everythingIn({ mirror, root: mirror.view }) : []));
  if (modal) {
    const there = contents.flat().flatMap(({ view }) => (view.name ? elementLine(view) : []));
    throw new DeskError("covered", `The dialog ${labelFor(call, modal)} is open, which was not expected here.`, {
      data: { there: there.slice(0, 2 * CANDIDATES) },
    });
  }
  const problem = mirrors.map(problemOf).at(-1);
  if (problem && problem.code !== "stale") throw problem;
  return contents;
}

/** The one of several that has all the marks, where no other has any. */
function byMarks(all: Sighted[], among: Sighted[], marks: Marks): Sighted | undefined {
  const rated = among.map((found) => ({ found, own: marksOf(all, found) }));
  // A mark that all of them have tells none apart.
  const telling = CLUES.filter((clue) => marks[clue] && rated.some(({ own }) => own[clue] !== marks[clue]));
  const [best, rival] = rated.filter(({ own }) => telling.some((clue) => own[clue] === marks[clue]));
  return best && !rival && CLUES.every((clue) => best.own[clue] === marks[clue]) ? best.found : undefined;
}

function chooseAmong(all: Sighted[], matches: Sighted[], selector: string, marks: Clues): Sighted {
  const isSame = (shown?: string, saved?: string): boolean => saysTheSame(shown, saved, marks.inputs);
  const nth = parseSelector(selector).ordinal?.nth ?? 1;
  const counted = matches.length === (marks.of ?? 1) ? matches[nth - 1] : undefined;
  if (counted) {
    const own = marksOf(all, counted);
    const isInPlace = matches.length === 1 || (isSame(own.after, marks.after) && isSame(own.before, marks.before));
    const isInside = marks.in === undefined || ancestorsOf(counted).some(({ name }) => isSame(name, marks.in));
    const hasLostId =
      own.id !== marks.id &&
      all.some(
        ({ mirror, view }) => mirror.tree?.node(view.id)?.automationId === marks.id && view.role === counted.view.role,
      );
    if (isInPlace && isInside && !(marks.id && hasLostId)) return counted;
  }
  const found = matches.length > 1 && byMarks(all, matches, marks);
  if (found) return found;
  const what =
    matches.length > 1
      ? `${matches.length} elements match ${selector}, and none is clearly`
      : `${selector} is not where it was, and may not be`;
  const there = matches.slice(0, CANDIDATES).map(({ view }) => elementLine(view));
  throw new DeskError("ambiguous", `${what} the one that was saved.`, { data: { there } });
}

/** `isField`: a field that has kept its id may have another label. A button's name is what it does, so it may not. */
function findElement(contents: Sighted[][], selector: string, marks: Clues, isField: boolean): Sighted {
  const { source } = parseSelector(selector).ordinal?.among ?? { source: selector };
  const isBare = marks.of !== undefined && /(^|> )\w+$/.test(source);
  for (const all of contents) {
    const matches = matchesOf(all, source);
    // A role alone also matches what has a name, and that is never the nameless one that was saved.
    if (matches.some(({ view }) => !isBare || isNameless(view))) {
      const found = chooseAmong(all, matches, selector, marks);
      if (!isBare || isNameless(found.view)) return found;
    }
  }
  const all = contents.at(-1) ?? [];
  const role = /(?:^|> )(\w+)[^>]*$/.exec(source)?.[1];
  const alike = all.filter(({ view }) => view.role === role);
  const withId = alike.filter(({ mirror, view }) => marks.id && mirror.tree?.node(view.id)?.automationId === marks.id);
  const [same, twin] = withId;
  if (isField && same && !twin && !source.includes(" > ") && marksOf(all, same).in === marks.in) return same;
  const near = likeliest(alike.length > 0 ? alike : all, ({ view }) => `${view.role} ${view.name}`, source, CANDIDATES);
  throw missing(
    `Nothing matches ${selector}.`,
    [...new Set([...withId, ...near])].map(({ view }) => elementLine(view)),
  );
}

function checkMessage({ says, inputs }: Seen, message: string | undefined): void {
  if ((says === undefined) === (message === undefined) && saysTheSame(message, says, inputs)) return;
  throw missing(
    says === undefined ? "It is in a message box now." : `No message says ${quote(says)}.`,
    message ? [quote(message)] : [],
  );
}

function checkPage({ page }: Seen, found: Sighted): void {
  const address = addressAround(found);
  if (page === undefined || isSamePage(page, address ?? "")) return;
  throw missing(`The page is not ${quote(page)}.`, address ? [quote(address)] : []);
}

/** Keys without a target go to whatever has the focus. */
function checkFocus(seen: Seen, content: Omit<Sighted, "view">): void {
  const isIt = (view: View): boolean => saysTheSame(focusSelector(view), seen.focus);
  const view = focusPaths(content.root).flat().findLast(isIt);
  const other = focusIn(content.root);
  if (view) checkPage(seen, { ...content, view });
  else
    throw missing(
      `The focus is not in ${seen.focus}, where the keys are meant to go.`,
      other ? [elementLine(other)] : [],
    );
}

async function pointIn(
  call: LookingCall,
  window: WindowInfo,
  found: Sighted | undefined,
  at: number[],
  marks: Marks = {},
): Promise<Point> {
  const [place] = found
    ? await call.desktop.backend.accessibility.locate(found.mirror.window, [found.view.id], call.signal)
    : [];
  const rect = found ? place?.rect : window.client;
  const [width = rect?.width, height = rect?.height] = marks.size ?? [];
  if (!rect || rect.width !== width || rect.height !== height || (found && !(await areaInView(call, found)))) {
    const what = found ? elementLine(found.view) : windowLabel(window);
    throw missing(
      `The step is for a point in ${what}, which must be in view and ${width}x${height} as it was.`,
      rect ? [`${rect.width}x${rect.height}`] : [],
    );
  }
  return { x: rect.x + (at[0] ?? 0), y: rect.y + (at[1] ?? 0) };
}

/** The arguments that aim the step at what it was saved for, in this window. */
export async function aimAgain(call: LookingCall, window: WindowInfo, step: FlowStep): Promise<FlowStep> {
  const { seen = {} } = step;
  const contents = step.tool === "windows" ? [] : await contentsOf(call, window);
  const own = call.desktop.watcher.mirrors.find(window.id);
  const aim: FlowStep = { window: window.id };
  let anchor: Sighted | undefined;
  for (const [key, at, prefix] of [
    ["target", step.at, ""],
    ["to_target", step.to_at, "to_"],
  ] as const) {
    const [selector, marks] = [step[key], seen[key]];
    const found =
      selector !== undefined && (marks || at)
        ? findElement(contents, selector, { ...marks, inputs: seen.inputs }, step.tool === "type")
        : undefined;
    if (key === "target") anchor = found;
    // The ref is only of this moment, so no row can have been given to another item since.
    if (found) call.session.seen.set(found.mirror.window.id, found.root);
    if (found && !found.view.isPiece) aim[key] = `${found.view.ref} ${ownSelector(found.view)}`;
    if (!at) continue;
    const { x, y } = await pointIn(call, window, found, at, marks);
    Object.assign(aim, { [key]: undefined, [`${prefix}x`]: x, [`${prefix}y`]: y });
  }
  if (Array.isArray(step.via) && step.seen)
    aim.via = step.via.map(([x, y]) => [window.client.x + x, window.client.y + y]);
  if (!own?.view || !step.seen || step.tool === "windows") return aim;
  const content = { mirror: own, root: own.view };
  if (seen.focus !== undefined) checkFocus(seen, content);
  if (anchor || step.target === undefined) checkMessage(seen, messageAround(anchor ?? content));
  if (anchor) checkPage(seen, anchor);
  return aim;
}
