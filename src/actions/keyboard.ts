/** Giving an element the keyboard, and pressing chords. */
import { DeskError, hasCode } from "../../streams/errors.js";
import { focusPaths, inDocument, pathTo, type View } from "../../streams/mirror/view.js";
import { elementLabel, windowLabel } from "../render/lines.js";
import { type Found, HINTS_ONLY, until } from "../resolve/look.js";
import { resolveTarget } from "../resolve/target.js";
import { frameOf, namedOrWorking, workingWindow } from "../resolve/window.js";
import { byInput, sendingOf } from "./background.js";
import { type Chord, chordText } from "./chords.js";
import { isInSheet, isTextField } from "./field.js";
import { guardKeys, guardStillInFront } from "./guards.js";
import { isNamed, spotOf } from "./place.js";
import { clickSpot } from "./pointer.js";
import { type Plan, type Stage, send } from "./stage.js";

const FOCUS_WAIT_MS = 1500;

export async function tap(stage: Stage, { modifiers, key }: Chord): Promise<void> {
  const { hands, backend } = stage.core;
  if (stage.behind) {
    const to = { window: stage.behind.id };
    return send(stage, () => backend.background.key(to, { key, modifiers }, stage.signal));
  }
  await hands.holding(modifiers, stage.signal, () => send(stage, () => hands.tap(key, stage.signal)));
}

export async function hasFocus(stage: Stage, { mirror, view }: Found): Promise<true | undefined> {
  await mirror.refresh(HINTS_ONLY, stage.signal);
  await mirror.reread(view.id, stage.signal);
  const path = (mirror.view && pathTo(mirror.view, view.ref)) ?? [];
  if (!mirror.view || !path.at(-1)?.holdsFocus) return undefined;
  if (!inDocument(path)) return true;
  // A page's field says that it has the focus also while the browser's address bar takes the keys.
  const rivals = (root: View | undefined): View[] =>
    root ? focusPaths(root).flatMap((each) => (inDocument(each) ? [] : each.slice(-1))) : [];
  for (const { id } of rivals(mirror.view)) await mirror.reread(id, stage.signal);
  return rivals(mirror.view).length === 0 || undefined;
}

/** Asks the element to take the focus. False if it has no such action. */
export async function askFocus(stage: Stage, { mirror, view }: Found): Promise<boolean> {
  try {
    await stage.core.backend.accessibility.perform(mirror.window.id, view.id, { kind: "focus" }, stage.signal);
    return true;
  } catch (error) {
    if (hasCode(error, "unsupported")) return false;
    throw error;
  }
}

/** With its window in front, or `behind`, gives the element the focus and sees that it has it. None of the input is sent yet. */
export async function takeFocus(stage: Stage, found: Found): Promise<void> {
  const { view } = found;
  if (await hasFocus(stage, found)) return;
  // Asked for the focus, most toolkits bring their window to the front.
  const mayAsk = !stage.behind || stage.core.desktop !== undefined;
  const arrives = (): Promise<true | undefined> =>
    until(stage, FOCUS_WAIT_MS, () => hasFocus(stage, found), HINTS_ONLY);
  const asked = mayAsk && (await askFocus(stage, found));
  if (asked && (await arrives())) return;
  // A click on a field or a sheet's cell only focuses it. Asked for the focus, a cell leaves it in the Name Box.
  if (view.editable || isInSheet(stage, found.mirror.window, found)) {
    const preparing = { ...stage };
    await clickSpot(preparing, spotOf(found));
    // The click has put the caret anywhere.
    if (isTextField(view)) await tap(preparing, { modifiers: view.multiline ? ["Control"] : [], key: "End" });
    if (await arrives()) return;
  } else if (!asked) {
    const message = `${elementLabel(view)} takes the focus only by a click. Click it, or reach it with Tab.`;
    throw new DeskError("unsupported", message);
  }
  throw new DeskError(
    "waiting_for_focus",
    `${elementLabel(view)} did not take the focus. Click it, then try without target.`,
  );
}

export async function planPress(
  stage: Stage,
  chords: Chord[],
  args: { target?: string; window?: string },
): Promise<Plan> {
  const { watcher, backend } = stage.core;
  for (const { modifiers, key } of chords) guardKeys(stage, [...stage.core.hands.keys, ...modifiers, key]);
  const found = args.target === undefined ? undefined : await resolveTarget(stage, args.target, args);
  // The desktop's own shortcuts work with no window open.
  const anyWindow = args.window !== undefined || workingWindow(stage) !== undefined;
  const window = found?.mirror.window ?? (anyWindow ? namedOrWorking(stage, args.window) : undefined);
  const where = found ? elementLabel(found.view) : window && windowLabel(window);
  return {
    verb: "press",
    isPress: chords.some(({ modifiers, key }) => key === "Enter" || modifiers.some((each) => each !== "Shift")),
    summary: () => `pressed ${chords.map(chordText).join(" ")}${where ? ` in ${where}` : ""}`,
    window,
    named: isNamed(args, found),
    element: found?.view,
    ...byInput(stage, window, chords.map(sendingOf), async () => {
      if (found) await takeFocus(stage, found);
      for (const [sent, chord] of chords.entries()) {
        if (window && sent > 0) {
          stage.howFar = `${sent} of ${chords.length} chords were sent.`;
          // The application has taken the last chord, which may have closed the window, before the next goes out.
          await backend.windows.ping(frameOf(watcher.list, window).id, stage.signal).catch(() => {});
          await guardStillInFront(stage, (active) => active.pid === window.pid);
        }
        await tap(stage, chord);
      }
    }),
  };
}
