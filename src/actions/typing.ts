/** Putting text into a field, and seeing that it is there. */
import { DeskError } from "../../streams/errors.js";
import { focusIn } from "../../streams/mirror/view.js";
import type { WindowInfo } from "../../streams/ports.js";
import { NEVER_ABORTED, sleep } from "../../streams/wait.js";
import { elementLabel, plural, windowLabel } from "../render/lines.js";
import { type Found, HINTS_ONLY, ON_READ, until } from "../resolve/look.js";
import { confirm, resolveTarget } from "../resolve/target.js";
import { frameOf, namedOrWorking } from "../resolve/window.js";
import { byInput, guardToolkit, inBackground } from "./background.js";
import type { Chord } from "./chords.js";
import { pauseLeftMs } from "./giving-way.js";
import { guardForeground, guardStillInFront, whyNoForeground } from "./guards.js";
import { askFocus, hasFocus, takeFocus, tap } from "./keyboard.js";
import { isNamed } from "./place.js";
import { operate } from "./pointer.js";
import { type Plan, type Stage, send, type Verification } from "./stage.js";

export const MAX_TYPED_CHARS = 20_000;
/** Characters between two checks of the focus. A chunk also ends after a line break or tab, which may move it. */
export const CHUNK = /[^\n\t]{0,99}[\s\S]/gu;
/** What typing by keys is reckoned to cost. A character that the layout lacks needs a key mapped to it first. */
const KEY_MS = { plain: 1, exotic: 6, chunk: 10, budget: 30_000 };
const READ_BACK_MS = 2000;
const READ_BACK_WAITS = 5;
/** A field that holds more than this is not read back. */
const READ_BACK_CHARS = 1_000_000;
const PASTE_WAIT_MS = 5000;
const CANDIDATES = 8;
/** Before Enter. Forms check new text after a pause, and ignore Enter until then: GTK's file chooser after 150 ms. */
export const DIGEST_MS = 250;
const SELECT_ALL: Chord[] = [{ modifiers: ["Control"], key: "a" }];
const END_TO_START: Chord[] = [
  { modifiers: ["Control"], key: "End" },
  { modifiers: ["Control", "Shift"], key: "Home" },
];

export interface Typing {
  text: string;
  target?: string;
  window?: string;
  clear?: boolean;
  submit?: boolean;
  method?: "auto" | "unicode" | "clipboard";
  /** Pasted text stays on the clipboard. */
  leaveOnClipboard?: boolean;
}

const unixLines = (text: string): string => text.replace(/\r\n?/g, "\n");

export function typingMs(text: string): number {
  const exotic = text.match(/[^\p{ASCII}]/gu)?.length ?? 0;
  const chunks = text.match(CHUNK)?.length ?? 0;
  return text.length * KEY_MS.plain + exotic * KEY_MS.exotic + chunks * KEY_MS.chunk;
}

export function checkText(text: string): void {
  if (!text.isWellFormed())
    throw new DeskError("invalid", "The text holds half a surrogate pair. Send whole characters.");
  if (/[^\P{Cc}\n\r\t]/u.test(text)) {
    throw new DeskError(
      "invalid",
      "The text holds a control character other than a line break or tab. Use press for keys.",
    );
  }
}

/** The field that has the focus, if the window's tree shows one. */
async function focusedField(stage: Stage, window: WindowInfo): Promise<Found | undefined> {
  const mirror = stage.core.watcher.mirrors.use(window);
  await mirror.ready(ON_READ, stage.signal);
  const view = mirror.view && focusIn(mirror.view);
  return view?.editable ? confirm(stage, { mirror, view }) : undefined;
}

/** One text on its way into one window, by either route. */
class Typist {
  readonly text: string;
  verification: Verification = "not_performed";
  note = "";

  constructor(
    private readonly stage: Stage,
    private readonly args: Typing,
    private readonly window: WindowInfo,
    private readonly field: Found | undefined,
  ) {
    this.text = unixLines(args.text);
  }

  /** As keys, these would leave the field or send its form. */
  get navigates(): boolean {
    return !this.field?.view.multiline && /[\n\t]/.test(this.text);
  }

  async byPattern(field: Found): Promise<void> {
    const { stage, args, window } = this;
    const mayFocus = !whyNoForeground(stage);
    if (args.submit) await (mayFocus ? guardForeground(stage, window) : guardToolkit(stage, window, ["key"]));
    // Typing leaves the focus in the field, and the next key is likely meant for it.
    // But not at the cost of a person who is typing elsewhere.
    const takesFocus = mayFocus && (await pauseLeftMs(stage)) === 0;
    const focused = (await hasFocus(stage, field)) || (takesFocus && (await askFocus(stage, field)));
    if (!focused && takesFocus && stage.core.watcher.list.active === window.id) {
      await guardForeground(stage, window);
      await takeFocus(stage, field);
    }
    await this.fill(
      () => operate(stage, field, { kind: "set_value", value: "" }),
      () => operate(stage, field, { kind: "insert_text", text: this.text }),
    );
    if (!args.submit) return;
    const enter = (): Promise<void> => takeFocus(stage, field).then(() => this.submit());
    await (mayFocus ? enter() : inBackground(stage, window, ["key"], enter));
  }

  async byKeys(): Promise<void> {
    const { stage, field, args } = this;
    if (args.method !== "clipboard") this.refuseIfTooLong();
    if (field) await takeFocus(stage, field);
    const wipe = async (): Promise<void> => {
      for (const chord of stage.core.backend.lacksSelectAll ? END_TO_START : SELECT_ALL) await tap(stage, chord);
      await tap(stage, { modifiers: [], key: "Backspace" });
    };
    await this.fill(wipe, () => (args.method === "clipboard" ? this.paste() : this.sendKeys()));
    await this.submit();
  }

  private refuseIfTooLong(): void {
    if (typingMs(this.text) <= KEY_MS.budget) return;
    throw new DeskError(
      "invalid",
      `Typing this by keys would take longer than one action may (${KEY_MS.budget / 1000} s). Use method "clipboard", or send it in parts.`,
    );
  }

  private async fill(wipe: () => Promise<void>, write: () => Promise<void>): Promise<void> {
    let before = await this.read();
    if (this.args.clear && before !== "") {
      await wipe();
      if (before !== null) {
        await this.expect((now) => now === "", "is not empty after clearing it, so nothing was typed");
        before = "";
      }
    }
    if (this.text !== "") await write();
    if (before === null || this.navigates) return;
    const { text } = this;
    // The same text can replace itself, where it was selected.
    const arrived = (now: string): boolean => now.includes(text) && (now !== before || text === "" || before === text);
    await this.expect(
      arrived,
      `does not hold the text as it was sent${this.args.submit ? ", so it was not submitted" : ""}`,
    );
    this.verification = "verified";
  }

  private async sendKeys(): Promise<void> {
    const { stage, text } = this;
    const { id } = frameOf(stage.core.watcher.list, this.window);
    const { input, background, windows } = stage.core.backend;
    const total = [...text].length;
    let sent = 0;
    let typed = "";
    for (const chunk of text.match(CHUNK) ?? []) {
      if (sent > 0) {
        // Keys that pile up in a slow application would keep it from answering anything else.
        await windows.ping(id, stage.signal).catch(() => {});
        await guardStillInFront(stage, (active) => active.id === id);
      }
      // In some fields of several lines, such as a page's, Tab moves on. The rest must not go to the next control.
      if (typed.endsWith("\t") && !this.navigates) {
        await this.expect(
          (now) => now.includes(typed),
          'did not take a tab (method "clipboard" may), so the rest was not sent',
        );
      }
      typed += chunk;
      await send(stage, () =>
        stage.behind ? background.text({ window: id }, chunk, stage.signal) : input.text(chunk, id, stage.signal),
      );
      sent += [...chunk].length;
      stage.howFar = `At least ${sent} of ${total} characters were typed.`;
      stage.progress(`typed ${sent} of ${total} characters`);
    }
    stage.howFar = undefined;
  }

  private async paste(): Promise<void> {
    const { stage } = this;
    const { clipboard } = stage.core.backend;
    const chord: Chord = {
      modifiers: this.field?.view.role === "terminal" ? ["Control", "Shift"] : ["Control"],
      key: "v",
    };
    if (this.args.leaveOnClipboard) {
      await clipboard.setText(this.text, stage.signal);
      await stage.invariant?.();
      return tap(stage, chord);
    }
    await clipboard.lend(this.text, stage.signal);
    let waitMs = 0;
    try {
      await tap(stage, chord);
      waitMs = PASTE_WAIT_MS;
    } finally {
      const { fetched, restored } = await clipboard.restore(waitMs, NEVER_ABORTED);
      if (!fetched) this.note += "; the application did not ask for the clipboard";
      if (!restored) this.note += "; the clipboard's earlier content was lost";
    }
  }

  private async submit(): Promise<void> {
    if (!this.args.submit) return;
    if (this.text !== "") await sleep(DIGEST_MS, this.stage.core.clock, this.stage.signal);
    const { id } = frameOf(this.stage.core.watcher.list, this.window);
    await guardStillInFront(this.stage, (active) => active.id === id);
    // That the text has arrived is no sign that Enter has had its effect.
    await this.field?.mirror.refresh(HINTS_ONLY, this.stage.signal);
    this.stage.signsBefore = this.stage.effect?.signs;
    await tap(this.stage, { modifiers: [], key: "Enter" });
  }

  /** The field's text, for comparing only. Null where it can't, or must not, be read. */
  private async read(): Promise<string | null> {
    const { field, stage } = this;
    if (!field || field.view.states.includes("password") || field.view.role === "terminal") return null;
    // A cell is edited in a field that lies over it, and shows the outcome only after Enter.
    if (field.view.role === "cell" && !field.view.editable) return null;
    const text = await stage.core.backend.accessibility.text(
      field.mirror.window.id,
      field.view.id,
      READ_BACK_CHARS,
      stage.signal,
    );
    // Rich editors keep spaces as no-break ones, and a line break in an empty field.
    return text === null || text.length >= READ_BACK_CHARS ? null : unixLines(text).replace(/^\n$/, "");
  }

  private async expect(isRight: (now: string) => boolean, complaint: string): Promise<void> {
    let [first, last]: (string | undefined)[] = [];
    const look = async (): Promise<true | undefined> => {
      const now = await this.read();
      last = now ?? undefined;
      first ??= last;
      return now === null || isRight(now) || isRight(now.replaceAll("\u00a0", " ")) ? true : undefined;
    };
    // A slow application may still be working through the keys.
    for (let waits = 0; waits < READ_BACK_WAITS && (waits === 0 || last !== first); waits++) {
      first = last;
      if (await until(this.stage, READ_BACK_MS + this.text.length, look, HINTS_ONLY)) return;
    }
    const { mirror, view } = this.field as Found;
    await mirror.reread(view.id, this.stage.signal);
    throw new DeskError(
      "unverified",
      `${elementLabel(view)} ${complaint}. The application may limit or reformat it: read it before you type again.`,
    );
  }
}

export async function planType(stage: Stage, args: Typing): Promise<Plan> {
  const { target, method = "auto" } = args;
  const aimed =
    target === undefined ? undefined : await resolveTarget(stage, target, { ...args, prefer: (view) => view.editable });
  const window = aimed?.mirror.window ?? namedOrWorking(stage, args.window);
  return planTypeInto(
    stage,
    { ...args, method },
    window,
    aimed ?? (await focusedField(stage, window)),
    isNamed(args, aimed),
  );
}

export function planTypeInto(
  stage: Stage,
  args: Typing,
  window: WindowInfo,
  found: Found | undefined,
  named: boolean,
): Plan {
  // An editable combo box or spin button may keep its text in a field of its own.
  const [inner, ...others] = found?.view.children.filter((child) => child.editable) ?? [];
  if (found && inner && others.length > 0 && !found.view.editable) {
    throw new DeskError("ambiguous", `${elementLabel(found.view)} holds several fields. Pass one of them as target.`, {
      data: { candidates: [inner, ...others].slice(0, CANDIDATES).map(elementLabel) },
    });
  }
  const field = found && inner ? { ...found, view: inner } : found;
  const view = field?.view;
  if (view?.states.includes("readonly"))
    throw new DeskError("disabled", `${elementLabel(view)} is read-only. Pick a field that takes text.`);
  if (view && !view.editable && !view.states.includes("password") && view.actions.includes("invoke")) {
    throw new DeskError("invalid", `${elementLabel(view)} takes no text. Pick a textbox, or use press for keys.`);
  }
  if (args.clear && (!view?.editable || view.role === "terminal")) {
    throw new DeskError(
      "invalid",
      "clear needs a text field, and none is the target or has the focus. Pass one as target.",
    );
  }
  const typist = new Typist(stage, args, window, field);
  const canInsert =
    (args.method ?? "auto") === "auto" && view?.editable && view.actions.includes("set_value") && !typist.navigates;
  const amount = view?.states.includes("password") ? "the text" : plural([...typist.text].length, "character");
  return {
    verb: "type",
    isPress: args.submit,
    summary: () =>
      `typed ${amount} into ${view ? elementLabel(view) : windowLabel(window)}${args.submit ? " and pressed Enter" : ""}${typist.note}`,
    window,
    named,
    element: view,
    pattern: field && canInsert ? () => typist.byPattern(field) : undefined,
    ...byInput(stage, window, args.clear || args.method === "clipboard" ? ["key", "chord"] : ["key"], () =>
      typist.byKeys(),
    ),
    verify: async () => typist.verification,
  };
}
