/** The ways to put text into a field: its own operations, keys, or the clipboard. */
import { DeskError } from "../../streams/errors.js";
import type { WindowInfo } from "../../streams/ports.js";
import { NEVER_ABORTED } from "../../streams/wait.js";
import type { Found } from "../resolve/look.js";
import { frameOf } from "../resolve/window.js";
import type { Chord } from "./chords.js";
import { isTextField } from "./field.js";
import { guardStillInFront } from "./guards.js";
import { tap } from "./keyboard.js";
import { operate } from "./pointer.js";
import { type Stage, send } from "./stage.js";

/** Characters between two checks of the focus. A chunk also ends after a line break or tab, which may move it. */
export const CHUNK = /[^\n\t]{0,99}[\s\S]/gu;
/** What typing by keys is reckoned to cost. A character that the layout lacks needs a key mapped to it first. */
const KEY_MS = { plain: 1, exotic: 6, chunk: 10, budget: 30_000 };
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
  /** An empty text deletes the selection. */
  write(writing: Writing): Promise<void>;
}

export function typingMs(text: string): number {
  const exotic = text.match(/[^\p{ASCII}]/gu)?.length ?? 0;
  const chunks = text.match(CHUNK)?.length ?? 0;
  return text.length * KEY_MS.plain + exotic * KEY_MS.exotic + chunks * KEY_MS.chunk;
}

export function patternPen(stage: Stage): Pen {
  return {
    write: ({ field, text, over }) =>
      operate(stage, field as Found, over ? { kind: "set_value", value: text } : { kind: "insert_text", text }),
  };
}

/** Selects what is to be replaced, and has `put` send any text. */
async function writeWith(stage: Stage, { text, over }: Writing, put: () => Promise<void>): Promise<void> {
  if (over) for (const chord of stage.core.backend.lacksSelectAll ? END_TO_START : SELECT_ALL) await tap(stage, chord);
  await (text === "" ? tap(stage, { modifiers: [], key: "Backspace" }) : put());
}

function refuseKeys({ field, text }: Writing): void {
  if (typingMs(text) > KEY_MS.budget) {
    throw new DeskError(
      "invalid",
      `Typing this by keys would take longer than one action may (${KEY_MS.budget / 1000} s). Use method "clipboard", or send it in parts.`,
    );
  }
  if (field && isTextField(field.view) && !field.view.multiline && /[\n\t]/.test(text)) {
    const message = 'As a key, a line break or tab could send this field or leave it. Use method "clipboard".';
    throw new DeskError("invalid", message);
  }
}

async function sendKeys(stage: Stage, window: WindowInfo, { field, text, inSheet, mayGoOn }: Writing): Promise<void> {
  const { id } = frameOf(stage.core.watcher.list, window);
  const { input, background, windows } = stage.core.backend;
  const total = [...text].length;
  const put = async (keys: string): Promise<void> => {
    if (keys === "") return;
    await send(stage, () =>
      stage.behind ? background.text({ window: id }, keys, stage.signal) : input.text(keys, id, stage.signal),
    );
  };
  let [typed, sent] = ["", 0];
  for (const chunk of text.match(CHUNK) ?? []) {
    if (sent > 0) {
      // Keys that pile up in a slow application would keep it from answering anything else.
      await windows.ping(id, stage.signal).catch(() => {});
      await guardStillInFront(stage, (active) => active.id === id);
      await mayGoOn?.(typed);
    }
    const [, run = "", end = ""] = /^(.*?)([\n\t]?)$/su.exec(chunk) ?? [];
    const isCellDone = inSheet && (end !== "" || typed + chunk === text);
    // A sheet completes a word to another in its column, and can't be read meanwhile. One more character ends that.
    if (isCellDone && /^[^=].*\p{L}|^\p{L}/su.test(run)) {
      await put(`${run}~`);
      await tap(stage, { modifiers: [], key: "Backspace" });
      await put(end);
    } else if (end === "\n" && field && isTextField(field.view)) {
      await put(run);
      // Where Enter sends a message, Shift and Enter starts a new line. Elsewhere the two do the same.
      await tap(stage, { modifiers: ["Shift"], key: "Enter" });
    } else await put(chunk);
    typed += chunk;
    sent += [...chunk].length;
    stage.howFar = `At least ${sent} of ${total} characters were typed.`;
    stage.progress(`typed ${sent} of ${total} characters`);
  }
  stage.howFar = undefined;
}

export function keyPen(stage: Stage, window: WindowInfo): Pen {
  return {
    async write(writing) {
      refuseKeys(writing);
      await writeWith(stage, writing, () => sendKeys(stage, window, writing));
    },
  };
}

export interface Pasting {
  /** The text stays on the clipboard. */
  leave?: boolean;
  /** Gets a clause for the answer, where something went amiss. */
  remark(clause: string): void;
}

export function pastePen(stage: Stage, { leave, remark }: Pasting): Pen {
  const { clipboard } = stage.core.backend;
  return {
    async write(writing) {
      const { field, text } = writing;
      const chord: Chord = {
        modifiers: field?.view.role === "terminal" ? ["Control", "Shift"] : ["Control"],
        key: "v",
      };
      const paste = (): Promise<void> => writeWith(stage, writing, () => tap(stage, chord));
      if (text === "") return paste();
      if (leave) {
        await clipboard.setText(text, stage.signal);
        await stage.invariant?.();
        return paste();
      }
      await clipboard.lend(text, stage.signal);
      let waitMs = 0;
      try {
        await paste();
        waitMs = PASTE_WAIT_MS;
      } finally {
        const { fetched, restored } = await clipboard.restore(waitMs, NEVER_ABORTED);
        if (!fetched) remark("the application did not ask for the clipboard");
        if (!restored) remark("the clipboard's earlier content was lost");
      }
    },
  };
}
