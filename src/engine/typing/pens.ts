/** The ways to put text into a field: its own operations, keys, or the clipboard. */

import type { Chord } from "../../../streams/chords.js";
import { DeskError } from "../../../streams/errors.js";
import type { WindowInfo } from "../../../streams/ports.js";
import { NEVER_ABORTED } from "../../../streams/wait.js";
import { isTextField } from "../input/field.js";
import { guardNext } from "../input/focus.js";
import { tap } from "../input/keys.js";
import { operate } from "../input/operate.js";
import type { Delivery } from "../pipeline/delivery.js";
import { traitsOf } from "../pipeline/toolkits.js";
import type { Found } from "../windows/look.js";
import { frameOf } from "../windows/naming.js";

/** Characters between two checks of the focus. A chunk also ends after a line break or tab, which may move it. */
export const CHUNK = /[^\n\t]{0,99}[\s\S]/gu;
/** What typing by keys is reckoned to cost. A character that the layout lacks needs a key mapped to it first. */
const KEY_MS = { plain: 2.5, exotic: 6, chunk: 10, budget: 30_000 };
const PASTE_WAIT_MS = 5000;
const SELECT_ALL: Chord[] = [{ modifiers: ["Control"], key: "a" }];
const END_TO_START: Chord[] = [
  { modifiers: ["Control"], key: "End" },
  { modifiers: ["Control", "Shift"], key: "Home" },
];

export interface Writing {
  /** Without one, the text goes to whatever has the focus. */
  field?: Found;
  text: string;
  /** In place of all that the field holds. It is never emptied first, so a text that it refuses costs it nothing. */
  over?: boolean;
  /** The keys go to a spreadsheet's cells. */
  inSheet?: boolean;
  /** Asked between two parts of the text, with what has been sent. It rejects if the rest must not follow. */
  mayGoOn?(sent: string): Promise<void>;
}

export interface Pen {
  pastes?: true;
  /** An empty text deletes the selection. */
  write(writing: Writing): Promise<void>;
}

export function typingMs(text: string): number {
  const exotic = text.match(/[^\p{ASCII}]/gu)?.length ?? 0;
  const chunks = text.match(CHUNK)?.length ?? 0;
  return text.length * KEY_MS.plain + exotic * KEY_MS.exotic + chunks * KEY_MS.chunk;
}

export function patternPen(delivery: Delivery): Pen {
  return {
    write: ({ field, text, over }) =>
      operate(delivery, field as Found, over ? { kind: "set_value", value: text } : { kind: "insert_text", text }),
  };
}

/** Selects what is to be replaced, and has `put` send any text. */
async function writeWith(delivery: Delivery, { text, over }: Writing, put: () => Promise<void>): Promise<void> {
  if (over) {
    const traits = delivery.window && (await traitsOf(delivery, delivery.window.id));
    for (const chord of traits?.lacksSelectAll ? END_TO_START : SELECT_ALL) await tap(delivery, chord);
  }
  await (text === "" ? tap(delivery, { modifiers: [], key: "Backspace" }) : put());
}

function whyNoKeys({ field, text }: Writing): string | undefined {
  if (typingMs(text) > KEY_MS.budget) {
    return `Typing this by keys would take longer than one action may (${KEY_MS.budget / 1000} s). Use method "clipboard", or send it in parts.`;
  }
  if (field && isTextField(field.view) && !field.view.multiline && /[\n\t]/.test(text)) {
    return 'As a key, a line break or tab could send this field or leave it. Use method "clipboard".';
  }
  return undefined;
}

export function refuseKeys(writing: Writing): void {
  const why = whyNoKeys(writing);
  if (why) throw new DeskError("invalid", why);
}

/**
 * A page may answer the first key with a dialog, and a space would press the button that then has the focus. So a
 * field's first word is a chunk of its own.
 */
function chunksOf(text: string, field: Found | undefined): string[] {
  const word = field && isTextField(field.view) ? (/^\S{1,99}(?= )/u.exec(text)?.[0] ?? "") : "";
  return [word, ...(text.slice(word.length).match(CHUNK) ?? [])].filter((chunk) => chunk !== "");
}

async function sendKeys(
  delivery: Delivery,
  window: WindowInfo,
  { field, text, inSheet, mayGoOn }: Writing,
): Promise<void> {
  const { id } = frameOf(delivery.desktop.watcher.list, window);
  const { input, background, windows } = delivery.desktop.backend;
  const total = [...text].length;
  const put = async (keys: string): Promise<void> => {
    if (keys === "") return;
    await delivery.sendKeys(() =>
      delivery.behind ? background.text({ window: id }, keys, delivery.signal) : input.text(keys, id, delivery.signal),
    );
  };
  let [typed, sent] = ["", 0];
  for (const chunk of chunksOf(text, field)) {
    if (sent > 0) {
      // Keys that pile up in a slow application would keep it from answering anything else.
      await windows.ping(id, delivery.signal).catch(() => {});
      await guardNext(delivery, window);
      await mayGoOn?.(typed);
    }
    const [, run = "", end = ""] = /^(.*?)([\n\t]?)$/su.exec(chunk) ?? [];
    const isCellDone = inSheet && (end !== "" || typed + chunk === text);
    // A sheet completes a word to another in its column, and can't be read meanwhile. One more character ends that.
    if (isCellDone && /^[^=].*\p{L}|^\p{L}/su.test(run)) {
      await put(`${run}~`);
      await tap(delivery, { modifiers: [], key: "Backspace" });
      await put(end);
    } else if (end === "\n" && field && isTextField(field.view)) {
      await put(run);
      // Where Enter sends a message, Shift and Enter starts a new line. Elsewhere the two do the same.
      await tap(delivery, { modifiers: ["Shift"], key: "Enter" });
    } else await put(chunk);
    typed += chunk;
    sent += [...chunk].length;
    if (field?.view.states.includes("password")) continue;
    delivery.tell(`At least ${sent} of ${total} characters were typed.`);
    delivery.progress(`typed ${sent} of ${total} characters`);
  }
  delivery.tell(undefined);
}

export function keyPen(delivery: Delivery, window: WindowInfo): Pen {
  return {
    async write(writing) {
      refuseKeys(writing);
      await writeWith(delivery, writing, () => sendKeys(delivery, window, writing));
    },
  };
}

interface Pasting {
  /** The text stays on the clipboard after the paste. */
  leave?: boolean;
  /** Writes the text where a paste would lose what the clipboard holds. Without it, that is given up. */
  instead?: Pen;
  /** Gets a clause for the answer, where something went amiss. */
  remark(clause: string): void;
  /** Is thrown where the application doesn't ask for the text, in place of a remark. */
  unfetched?: DeskError;
}

/** Refuses what only a paste could do. `cure` is a sentence. */
export function wouldLoseClipboard(cure: string): DeskError {
  const cause = "the clipboard holds a secret, or more than can be set aside and put back";
  return new DeskError("blocked", `This text must be pasted, and ${cause}. ${cure}`);
}

/** Stands in for a paste that would lose what the clipboard holds. */
export function sparingPen(keys: Pen): Pen {
  return {
    async write(writing) {
      if (!whyNoKeys(writing)) return keys.write(writing);
      throw wouldLoseClipboard('Send it in parts, or pass method "clipboard" if the person can do without that.');
    },
  };
}

export function pastePen(delivery: Delivery, { leave, instead, remark, unfetched }: Pasting): Pen {
  const { clipboard, background } = delivery.desktop.backend;
  return {
    pastes: true,
    async write(writing) {
      const { field, text } = writing;
      const chord: Chord = {
        modifiers: field?.view.role === "terminal" ? ["Control", "Shift"] : ["Control"],
        key: "v",
      };
      const { window, signal } = delivery;
      const byCommand = window && (await traitsOf(delivery, window.id))?.pastesByCommand;
      const ask = (): Promise<void> =>
        byCommand ? delivery.send(async () => background.paste?.(window.id, signal)) : tap(delivery, chord);
      const paste = (): Promise<void> => writeWith(delivery, writing, ask);
      if (text === "") return paste();
      if (leave) {
        await clipboard.setText(text, delivery.signal);
        await delivery.checkInvariant();
        return paste();
      }
      if (!(await clipboard.lend(text, !instead, delivery.signal))) return instead?.write(writing);
      let waitMs = 0;
      let isFetched = false;
      try {
        await paste();
        waitMs = PASTE_WAIT_MS;
      } finally {
        const { fetched, restored } = await clipboard.restore(waitMs, NEVER_ABORTED);
        isFetched = fetched;
        if (!restored) remark("the clipboard's earlier content was lost");
      }
      if (isFetched) return;
      if (unfetched) throw unfetched;
      remark("the application did not ask for the clipboard");
    },
  };
}
