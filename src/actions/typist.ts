/** One text on its way into one window, by any route. */
import { DeskError, hasCode } from "../../streams/errors.js";
import type { FieldText, WindowInfo } from "../../streams/ports.js";
import { sleep } from "../../streams/wait.js";
import { elementLabel } from "../render/lines.js";
import { type Found, HINTS_ONLY, until } from "../resolve/look.js";
import { frameOf } from "../resolve/window.js";
import { guardToolkit, inBackground } from "./background.js";
import { inForeground } from "./deliver.js";
import { boxesAmong, fieldsAfter, isInSheet, isTextField, noteEdit, readField, strayedTo } from "./field.js";
import { pauseLeftMs } from "./giving-way.js";
import { guardStillInFront, whyNoForeground } from "./guards.js";
import { askFocus, hasFocus, takeFocus, tap } from "./keyboard.js";
import { keyPen, type Pen, pastePen, patternPen } from "./pens.js";
import { ReadBack, type Remedies } from "./read-back.js";
import type { Stage, Verification } from "./stage.js";

/** Before Enter. Forms check new text after a pause, and ignore Enter until then: GTK's file chooser after 150 ms. */
export const DIGEST_MS = 250;
/** How long a box for one character is given to pass the focus on. */
const NEXT_BOX_MS = 500;
const MAX_UNDOS = 3;
const MAX_REWRITTEN_CHARS = 20_000;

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

type Work = () => Promise<void>;

export class Typist {
  readonly text: string;
  /** The boxes after the field, where they are enough to take a character each. */
  readonly boxes: Found[];
  private readonly alike: Found[];
  private readonly remarks = new Set<string>();
  private readBack?: ReadBack;
  /** The pens of the route that was taken, the one that typed first. */
  private pens: Pen[] = [];
  /** Runs further work as that route did, under its guards. */
  private onRoute: (work: Work) => Promise<void> = (work) => work();

  constructor(
    private readonly stage: Stage,
    private readonly args: Typing,
    private readonly window: WindowInfo,
    private readonly field: Found | undefined,
  ) {
    this.text = args.text.replace(/\r\n?/g, "\n");
    this.alike = field && isTextField(field.view) ? boxesAmong(fieldsAfter(field), field.view) : [];
    const further = [...this.text].length - 1;
    this.boxes = further > 0 && further <= this.alike.length ? this.alike.slice(0, further) : [];
  }

  /** What the answer adds to the field's name, and to its end. */
  get notes(): [string, string] {
    return [this.readBack?.remark ?? "", [...this.remarks].map((each) => `; ${each}`).join("")];
  }

  async byPattern(field: Found): Promise<void> {
    const { stage, args, window } = this;
    const mayFocus = !whyNoForeground(stage);
    const fill = (): Promise<void> => this.fill([patternPen(stage)]);
    const enter = (): Promise<void> => takeFocus(stage, field).then(() => this.submit());
    if (args.submit && mayFocus) {
      return inForeground(stage, window, () => takeFocus(stage, field).then(fill).then(enter));
    }
    if (args.submit) await guardToolkit(stage, window, ["key"]);
    // Typing leaves the focus in the field, and the next key is likely meant for it.
    // But not at the cost of a person who is typing elsewhere.
    const takesFocus = mayFocus && (await pauseLeftMs(stage)) === 0;
    const focused = (await hasFocus(stage, field)) || (takesFocus && (await askFocus(stage, field)));
    if (!focused && takesFocus && stage.core.watcher.list.active === window.id) {
      await inForeground(stage, window, () => takeFocus(stage, field));
    }
    await fill();
    if (args.submit) await inBackground(stage, window, ["key"], enter);
  }

  async byInput(): Promise<void> {
    const { stage, field, args, window } = this;
    const { behind } = stage;
    this.onRoute = (work) => (behind ? inBackground(stage, behind, ["key"], work) : inForeground(stage, window, work));
    const keys = keyPen(stage, window);
    const paste = pastePen(stage, { leave: args.leaveOnClipboard, remark: (clause) => this.remarks.add(clause) });
    // No key is sure to put a line break or tab into a field: it may send a message, or move on. In the background
    // the person may be using the clipboard.
    const breaks = !!field && isTextField(field.view) && /[\n\t]/.test(this.text);
    const pastes = args.method === "clipboard" || (args.method !== "unicode" && breaks && !behind);
    if (field) await takeFocus(stage, field);
    await this.fill(pastes ? [paste, keys] : [keys, paste], !pastes);
    await this.submit();
  }

  /** Once the application has settled: it may have changed the text since it was read back. */
  async verify(): Promise<Verification> {
    const { readBack } = this;
    if (!readBack) return "not_performed";
    if (!this.args.submit && !(await readBack.isSettled())) await this.onRoute(() => this.guarded(() => this.settle()));
    return readBack.verification;
  }

  private async fill(pens: Pen[], byKeys = false): Promise<void> {
    const { stage, field, text } = this;
    const before = field ? await readField(stage, field) : null;
    if (field) this.refuseLines(field, before);
    const over = !!this.args.clear && before?.text !== "";
    this.pens = pens;
    this.readBack = field && before ? new ReadBack(stage, field, before, text, over) : undefined;
    if (text === "" && !over) return void (await this.readBack?.isSettled());
    const [pen] = pens as [Pen];
    await this.guarded(async () => {
      if (field && byKeys && this.boxes.length > 0) await this.fillBoxes(pen, field, over);
      else
        await pen.write({
          field,
          text,
          over,
          inSheet: isInSheet(stage, this.window, field),
          mayGoOn: (sent) => this.mayGoOn(sent),
        });
      if (field) noteEdit(field);
      await this.settle();
    });
  }

  private refuseLines({ view }: Found, before: FieldText | null): void {
    const oneLine = before ? before.oneLine : !view.multiline;
    if (!isTextField(view) || !oneLine || !/[\n\t]/.test(this.text) || this.args.method === "clipboard") return;
    throw new DeskError(
      "invalid",
      `${elementLabel(view)} holds one line, and the text has a line break or tab. Pass submit to press Enter, and type into each field on its own.`,
    );
  }

  /** A box for one character passes the focus on in its own time, and drops the keys that come before that. */
  private async fillBoxes(pen: Pen, first: Found, over: boolean): Promise<void> {
    const { stage } = this;
    const characters = [...this.text];
    await pen.write({ field: first, text: characters.shift() as string, over });
    for (const box of this.boxes) {
      if (!(await until(stage, NEXT_BOX_MS, () => hasFocus(stage, box), HINTS_ONLY))) break;
      await this.guardKeys("the rest was not sent");
      await pen.write({ field: box, text: characters.shift() as string, over: !!this.args.clear });
    }
    if (characters.length === 0) return;
    await this.guardKeys("the rest was not sent");
    await pen.write({ field: first, text: characters.join("") });
  }

  private async mayGoOn(sent: string): Promise<void> {
    // In some fields of several lines, such as a page's, Tab moves on. It takes a moment for that to show.
    if (/[\n\t]$/.test(sent)) await this.readBack?.awaitPart(sent, this.remedies, ", so the rest was not sent");
    await this.guardField("the rest was not sent");
  }

  /** The next key would reach the window, and in it the field. */
  private async guardKeys(consequence: string): Promise<void> {
    const { id } = frameOf(this.stage.core.watcher.list, this.window);
    await guardStillInFront(this.stage, (active) => active.id === id);
    await this.guardField(consequence);
  }

  private async guardField(consequence: string): Promise<void> {
    const { field, stage } = this;
    if (!field || !isTextField(field.view)) return;
    const other = await strayedTo(stage, field.mirror, [field, ...this.alike, ...(this.readBack?.holders ?? [])]);
    if (!other) return;
    const message = `The focus moved to ${elementLabel(other)}, so ${consequence}. Look before you go on.`;
    throw new DeskError("interrupted", message);
  }

  private async settle(): Promise<void> {
    await this.readBack?.settle(this.remedies, this.args.submit ? ", so it was not submitted" : "");
  }

  /** Whatever stops the work, the text that it may have cost the field goes out with the failure. */
  private guarded(work: Work): Promise<void> {
    return work().catch((error) => {
      throw this.readBack ? this.readBack.withLoss(error) : error;
    });
  }

  private get remedies(): Remedies {
    const { stage, pens, field: own } = this;
    const hasKeys = pens.length > 1;
    const unlessRefused = (work: Work) => (): Promise<void> =>
      work().catch((error) => {
        if (!hasCode(error, "unsupported", "invalid", "waiting_for_focus")) throw error;
      });
    const withKeys = (field: Found, work: Work): Work =>
      unlessRefused(async () => {
        await takeFocus(stage, field);
        const { id } = frameOf(stage.core.watcher.list, this.window);
        await guardStillInFront(stage, (active) => active.id === id);
        await work();
      });
    return {
      dropSelection: async () => pens[0]?.write({ field: own, text: "" }),
      restorers: (field, { text, rich }) => {
        // Only the editor's own undo brings back formatting and pictures.
        const undo = withKeys(field, () => tap(stage, { modifiers: ["Control"], key: "z" }));
        const undos = rich && hasKeys ? Array.from({ length: MAX_UNDOS }, () => undo) : [];
        // Writing it all again would cost the formatting of the part that was never touched.
        if (undos.length > 0 && (!this.args.clear || text.length > MAX_REWRITTEN_CHARS)) return undos;
        const rewrite = (pen: Pen) => (): Promise<void> => pen.write({ field, text, over: true });
        // The old text is pasted if it has lines, for the same reason as a new one.
        const byInput = /[\n\t]/.test(text) && this.args.method !== "clipboard" ? pens.toReversed() : pens;
        return [
          ...undos,
          unlessRefused(rewrite(patternPen(stage))),
          ...(hasKeys ? byInput.map((pen) => withKeys(field, rewrite(pen))) : []),
        ];
      },
    };
  }

  private async submit(): Promise<void> {
    const { stage } = this;
    if (!this.args.submit) return;
    if (this.text !== "") {
      await sleep(DIGEST_MS, stage.core.clock, stage.signal);
      // A suggestion may have come meanwhile.
      await this.guarded(() => this.settle());
    }
    await this.guardKeys("Enter was not pressed");
    // That the text has arrived is no sign that Enter has had its effect.
    await this.field?.mirror.refresh(HINTS_ONLY, stage.signal);
    stage.signsBefore = stage.effect?.signs;
    await tap(stage, { modifiers: [], key: "Enter" });
  }
}
