/** The ways to turn the pages of a document in LibreOffice. */
import { setTimeout as delay } from "node:timers/promises";
import { DeskError } from "../../streams/errors.js";
import type { Accessible } from "./accessible.js";
import { below } from "./below.js";
import { scrollBarsIn } from "./scroll.js";
import { has, R, S } from "./vocabulary.js";

/** The actions of a scroll bar. */
const PAGE_UP = 2;
const PAGE_DOWN = 3;
/** A slide is shown some 100 ms after it has been selected. */
const LOOK_GAP_MS = 20;
const MAX_LOOKS = 100;

/** A place is 0 at the top, and grows towards the end. */
export interface Pager {
  place(): Promise<number>;
  /** Gives the new place, which is the old one at either end. */
  turn(direction: 1 | -1): Promise<number>;
  /** Goes as near to the place as whole pages allow. False if the time ran out. */
  seek(place: number, deadline: number): Promise<boolean>;
  /** Each place is one page. */
  countsPages?: true;
}

function byScrollBar(bar: Accessible): Pager {
  const place = async (): Promise<number> => (await bar.get<number>("Value", "CurrentValue")) ?? 0;
  const turn: Pager["turn"] = (direction) =>
    bar.request("Action", "DoAction", "i", direction > 0 ? PAGE_DOWN : PAGE_UP).then(place);
  const seek: Pager["seek"] = async (goal, deadline) => {
    let at = await place();
    // Whatever value the bar is given, it goes to the top.
    if (goal <= at / 2 && goal !== at) at = await bar.setNumber(0).then(place);
    for (let step = 0; Math.abs(goal - at) > step / 2; ) {
      if (performance.now() > deadline) return false;
      const next = await turn(goal > at ? 1 : -1);
      if (next === at) break;
      [step, at] = [Math.abs(next - at), next];
    }
    return true;
  };
  return { place, turn, seek };
}

function bySlidePane(document: Accessible, pane: Accessible): Pager {
  const told = async (name: string): Promise<number> =>
    Number((await document.call<Record<string, string>>("Accessible", "GetAttributes"))?.[name] ?? 1);
  const place = async (): Promise<number> => (await told("page-number")) - 1;
  const seek = async (goal: number): Promise<boolean> => {
    if (goal < 0 || goal >= (await told("total-pages")) || goal === (await place())) return true;
    // The number changes at once, and the shapes later. The first of them stands for the slide.
    const shown = async (): Promise<string | undefined> => (await document.children())[0]?.id;
    const before = await shown();
    await pane.request("Selection", "ClearSelection");
    await pane.request("Selection", "SelectChild", "i", goal);
    for (let looks = 0; looks < MAX_LOOKS; looks++)
      if (![before, undefined].includes(await delay(LOOK_GAP_MS).then(shown))) return true;
    throw new DeskError("unresponsive", `Slide ${goal + 1} was selected, but is not shown. Look at the window.`);
  };
  return { place, seek, turn: async (direction) => seek((await place()) + direction).then(place), countsPages: true };
}

/** Undefined if the window shows no scroll bar, or of a presentation no pane with its slides. */
export async function pagerOf(window: Accessible, document: Accessible): Promise<Pager | undefined> {
  if ((await document.role()) === R.documentPresentation) {
    const [pane] = await below(window, R.documentFrame);
    return pane && bySlidePane(document, pane);
  }
  for (const bar of await scrollBarsIn(await document.parent()))
    if (has((await bar.states()) ?? [], S.vertical)) return byScrollBar(bar);
  return undefined;
}
