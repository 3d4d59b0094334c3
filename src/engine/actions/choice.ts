/** `select` with a value: picks options by their names, in a list or a group, or in what a widget opens. */

import { DeskError, hasCode } from "../../../streams/errors.js";
import type { Freshness } from "../../../streams/mirror/mirror.js";
import type { View } from "../../../streams/mirror/view.js";
import { fold, quote } from "../../../streams/text.js";
import type { LookingCall } from "../call/call.js";
import { inPage, spotOf } from "../input/aim.js";
import { tap } from "../input/keys.js";
import { clickSpot } from "../input/mouse.js";
import { operate } from "../input/operate.js";
import type { Delivery } from "../pipeline/delivery.js";
import type { Verification } from "../pipeline/plan.js";
import { elementLabel } from "../render/lines.js";
import { type Found, HINTS_ONLY } from "../windows/look.js";
import { holdsPhrase } from "../windows/names.js";
import { isChosen, newOptions, type Option, opensList, optionsOf, pick, shownOption } from "./options.js";
import {
  ALREADY,
  awaited,
  becomes,
  guardNext,
  latest,
  OUTCOME_WAIT_MS,
  pressKey,
  shownWith,
  type Working,
} from "./widget.js";

/** A click may select more than it was meant to, which a second pass mends. */
const PASSES = 2;
const NAMES_TOLD = 20;

/** Gives a function that waits for the options of a widget that is being opened. */
function opening(call: LookingCall, found: Found): (usable?: (option: Option) => unknown) => Promise<Option[]> {
  const fresh = newOptions(call, found);
  return async (usable = () => true) => {
    const look = async (freshness: Freshness): Promise<Option[]> => {
      // A toolkit may tell nothing of the list that it fills, but a browser does.
      await shownWith(call, found, inPage(found) ? freshness : { maxAgeMs: 0 });
      // Firefox leaves a page's box closed, and opens a copy of it.
      const isClosed = inPage(found) && (await latest(call, found))?.states.includes("collapsed");
      const own = isClosed ? [] : optionsOf(call, found).filter(usable);
      return own.length > 0 ? own : fresh();
    };
    return awaited(call, look, ({ length }) => length > 0, OUTCOME_WAIT_MS);
  };
}

/** Opens the widget by a click if it must be, and gives what `choose` makes of its options. If that fails, it is closed. */
async function amongShown<T>(delivery: Delivery, found: Found, choose: (options: Option[]) => T): Promise<T> {
  const opens = opensList(found.view) || optionsOf(delivery, found).length === 0;
  const opened = opening(delivery, found);
  if (opens && !found.view.states.includes("expanded")) await clickSpot(delivery, spotOf(found));
  try {
    return choose(await opened(shownOption));
  } catch (error) {
    if (opens && !delivery.signal.aborted) await tap(delivery, { modifiers: [], key: "Escape" });
    throw error;
  }
}

async function verifyChoice(call: LookingCall, found: Found, chosen: Option): Promise<Verification> {
  const { view } = found;
  const name = fold(chosen.name);
  if (view.role === "combobox" && view.value !== undefined) {
    // A page's box may show its choice with an arrow, or without the second line that the option has.
    const isPart = (text: string): boolean => text !== "" && (holdsPhrase(text, name) || holdsPhrase(name, text));
    const shows = ({ value = "" }: View): boolean =>
      fold(value) === name || (inPage(found) && value !== view.value && isPart(fold(value)));
    return becomes(call, found, shows, `set to ${quote(chosen.name)}`);
  }
  const option = shownOption(chosen);
  if (option?.view.actions.includes("select")) return becomes(call, option, isChosen, "selected");
  // A button may show the choice, or be that of a menu, whose items only do something.
  const now = await latest(call, found);
  const texts = now && !option ? [now, ...now.children].map((each) => fold(each.value ?? each.name)) : [];
  return texts.some((text) => holdsPhrase(text, name)) ? "verified" : "not_performed";
}

/** Picks one option. Some combo boxes have options only while they are open. */
export function planChoice(call: LookingCall, found: Found, value: string): Working {
  const { view } = found;
  const known = optionsOf(call, found);
  const opens = opensList(view) || (known.length === 0 && view.states.includes("clickable"));
  let chosen = known.length > 0 || !opens ? pick(known, found, value) : undefined;
  const select = (delivery: Delivery, { mirror, node }: Option): Promise<void> =>
    operate(delivery, { mirror, view: node }, { kind: "select" });
  return {
    // A page's own lists listen for the pointer, and it has no operation that opens them.
    patternIsPartial: inPage(found) && (!chosen || (opens && view.role !== "combobox")),
    pattern: async (delivery) => {
      if (chosen) return select(delivery, chosen);
      const opened = opening(call, found);
      // GTK 4's options take only a click. Opened and closed again, the box is as it was, so that route is still free.
      const prepare = (kind: "expand" | "collapse"): Promise<void> => operate(delivery.preparing(), found, { kind });
      // A request that fails without a refusal may yet open the list.
      await prepare("expand").catch((error) => delivery.send(() => Promise.reject(error)));
      try {
        chosen = pick(await opened(), found, value);
        await select(delivery, chosen);
      } catch (error) {
        // A list that stays open counts as delivered, unless a click is still to choose from it.
        await prepare("collapse").catch(async () => {
          if (!hasCode(error, "unsupported")) await delivery.send(async () => {});
        });
        throw error;
      }
      await prepare("collapse").catch((error) => {
        if (!hasCode(error, "unsupported", "stale")) throw error;
      });
    },
    foreground: async (delivery) => {
      chosen = await amongShown(delivery, found, (options) => pick(options, found, value));
      await clickSpot(delivery, spotOf(shownOption(chosen) as Found));
    },
    verify: () => verifyChoice(call, found, chosen as Option),
  };
}

/** Leaves just these options selected, in a list that takes several. */
export function planChoices(call: LookingCall, found: Found, names: string[]): Working {
  const { view } = found;
  let options = opensList(view) ? [] : optionsOf(call, found);
  if (view.rows !== undefined) {
    const message = `${elementLabel(view)} shows only some of its options, so its selection can't be read. Use click with modifiers.`;
    throw new DeskError("incomplete", message);
  }
  const idsIn = (all: Option[]): Set<string> => new Set(names.map((name) => pick(all, found, name).node.id));
  let wanted = opensList(view) ? new Set<string>() : idsIn(options);
  const isOn = ({ mirror, node }: Option): boolean => isChosen(mirror.tree?.node(node.id) ?? { states: [] });
  const isWrong = (option: Option): boolean => isOn(option) !== wanted.has(option.node.id);
  if (!opensList(view) && !options.some(isWrong)) return ALREADY;
  const wrongOnes = async (): Promise<Option[]> => {
    for (const { mirror, node } of options) mirror.hint({ kind: "node", window: mirror.window.id, node: node.id });
    await options[0]?.mirror.refresh(HINTS_ONLY, call.signal);
    return options.filter(isWrong);
  };
  const verify = async (): Promise<Verification> => {
    if ((await awaited(call, wrongOnes, ({ length }) => length === 0, OUTCOME_WAIT_MS)).length === 0) return "verified";
    const held = options.filter(isOn).map(({ name }) => quote(name));
    throw new DeskError(
      "unverified",
      `${elementLabel(view)} has ${held.slice(0, NAMES_TOLD).join(", ") || "nothing"} selected. It may take only one option, or not these: look at it.`,
    );
  };
  const foreground = async (delivery: Delivery): Promise<void> => {
    if (opensList(view)) [options, wanted] = await amongShown(delivery, found, (all) => [all, idsIn(all)] as const);
    let wrong = options.filter(isWrong);
    for (let pass = 0; pass < PASSES && wrong.length > 0; pass++) {
      for (const option of wrong.map(shownOption).filter((each) => each !== undefined)) {
        await guardNext(delivery, found);
        // With Control a click turns one option over, also in a list where a plain one drops all others.
        await clickSpot(delivery, spotOf(option), { modifiers: ["Control"] });
      }
      wrong = await awaited(call, wrongOnes, ({ length }) => length === 0, OUTCOME_WAIT_MS);
    }
    if (!opensList(view)) return;
    // Once the list is closed, its options can't be read.
    await verify();
    await pressKey(delivery, found, "Escape");
  };
  return { foreground, verify: opensList(view) ? async () => "verified" : verify };
}
