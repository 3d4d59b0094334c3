import { debounceTime, filter, map, merge, mergeMap, ReplaySubject, Subscription, timer } from "rxjs";
import { abortError, DeskError, hasCode } from "../../streams/errors.js";
import { CLIPBOARD_CHARS, type Log } from "../../streams/ports.js";
import { first } from "../../streams/wait.js";
import type { Connection } from "./connection.js";
import { type Content, SelectionOwner } from "./selection-owner.js";
import { type Format, SelectionReader } from "./selection-reader.js";
import { within } from "./within.js";

/** `lend` sets aside at most this much, in this many formats, and starts on none after this time. */
export const KEPT_BYTES = 64 * 1024 * 1024;
export const KEPT_FORMATS = 64;
export const KEEPING_MS = 3000;
/** One paste may fetch the text more than once, so the old content returns only after this much quiet. */
export const PASTE_QUIET_MS = 150;
const PASTE_QUIET_CAP_MS = 1000;
const UTF8_BYTES_PER_UNIT = 3;
const HINT_BYTES = 64;

/** Text is asked for in these forms, the best first. */
const TEXT_TARGETS = ["UTF8_STRING", "text/plain;charset=utf-8", "STRING", "text/plain", "TEXT"] as const;
/** Targets that are commands, and no data. */
const COMMAND = /^(TARGETS|TIMESTAMP|MULTIPLE|SAVE_TARGETS|DELETE|INCR|INSERT_\w+)$/;
/** Targets that name resources which die with their owner. */
const RESOURCE = /^(PIXMAP|BITMAP|DRAWABLE|COLORMAP)$/;

interface Kept {
  content: Content;
  /** Nothing of it had to be left out. */
  whole: boolean;
}

interface Loan {
  kept: Kept;
  lent: Content;
  fetches: number;
  pasted$: ReplaySubject<boolean>;
  listening: Subscription;
}

export function tooLong(): DeskError {
  return new DeskError("invalid", `The clipboard takes and gives at most ${CLIPBOARD_CHARS} characters. Use a file.`);
}

/** Toolkits offer an image in every encoding that they can write, slowly. Beside a PNG, those are no loss. */
export function copiesAmong(names: string[]): (name: string) => boolean {
  const hasPng = names.includes("image/png");
  return (name) => hasPng && /^image\/(?!png$|svg)/.test(name);
}

export class XClipboard {
  private readonly owner: SelectionOwner;
  private readonly reader: SelectionReader;
  private loan?: Loan;

  constructor(
    private readonly x: Connection,
    private readonly log: Log,
  ) {
    this.owner = new SelectionOwner(x, log);
    this.reader = new SelectionReader(x);
  }

  async getText(): Promise<string | null> {
    const { atoms } = this.x;
    const ours = await this.owner.content();
    const targets = ours ? [...ours.keys()] : ((await this.reader.targets()) ?? [atoms.UTF8_STRING, atoms.STRING]);
    if (!ours && (await this.isSecret(targets))) return null;
    for (const target of TEXT_TARGETS.map((name) => atoms[name]).filter((atom) => targets.includes(atom))) {
      const found = ours?.get(target) ?? (await this.reader.fetch(target, CLIPBOARD_CHARS * UTF8_BYTES_PER_UNIT));
      if (found === "refused") continue;
      if (found === "too large") throw tooLong();
      const text = found.data.toString(found.type === atoms.STRING ? "latin1" : "utf8");
      if (text.length > CLIPBOARD_CHARS) throw tooLong();
      return text;
    }
    return null;
  }

  async setText(text: string): Promise<void> {
    const content = this.contentOf(text);
    this.endLoan();
    await this.owner.offer(content);
  }

  async lend(text: string, mayLose: boolean, signal: AbortSignal): Promise<boolean> {
    const { x } = this;
    const lent = this.contentOf(text);
    const hint = x.atoms["x-kde-passwordManagerHint"];
    // This keeps the text out of clipboard histories, whose fetch would also pass for the paste.
    lent.set(hint, { type: hint, format: 8, data: Buffer.from("secret") });
    const [ours, manager] = await Promise.all([
      this.owner.content(),
      x.ask("GetSelectionOwner", x.atoms.CLIPBOARD_MANAGER),
    ]);
    const earlier = ours && (this.loan?.lent === ours ? this.loan.kept : { content: ours, whole: true });
    const kept = earlier ?? (await this.keep());
    if (signal.aborted) throw abortError(signal);
    if (!kept.whole && !mayLose) return false;
    this.endLoan();
    const loan: Loan = { kept, lent, fetches: 0, pasted$: new ReplaySubject(1), listening: new Subscription() };
    const pastes$ = this.owner.served$.pipe(
      filter(({ content, target }) => content === lent && lent.has(target) && target !== hint),
      filter(({ requestor }) => !x.sameClient(requestor, manager)),
      mergeMap(async ({ requestor }) => ++loan.fetches > 1 || !(await this.fetchesTwice(requestor))),
      filter(Boolean),
    );
    loan.listening.add(pastes$.subscribe(loan.pasted$));
    this.loan = loan;
    await this.owner.offer(lent);
    return true;
  }

  /** An abort only ends the wait. What the person has copied in the meantime stays. */
  async restore(waitMs: number, signal: AbortSignal): Promise<{ fetched: boolean; restored: boolean }> {
    const { loan } = this;
    if (!loan) return { fetched: false, restored: false };
    const pasted$ = merge(loan.pasted$, timer(waitMs).pipe(map(() => false)));
    if (await first(pasted$, signal).catch(() => false)) {
      await within(PASTE_QUIET_CAP_MS, loan.pasted$.pipe(debounceTime(PASTE_QUIET_MS)));
    }
    const untouched = (await this.owner.content()) === loan.lent;
    if (this.loan === loan) this.endLoan();
    if (untouched) await this.owner.offer(loan.kept.content);
    return { fetched: loan.fetches > 0, restored: untouched && loan.kept.whole };
  }

  async isHeld(): Promise<boolean> {
    return (await this.owner.content()) !== undefined;
  }

  /** Chromium, and so Electron, fetches when it sees the keys, and again when the page gets round to pasting. */
  private async fetchesTwice(requestor: number): Promise<boolean> {
    const name = await this.x.property(requestor, "WM_NAME").catch(() => undefined);
    return /^Chromium/.test(name?.data.toString() ?? "");
  }

  private endLoan(): void {
    this.loan?.listening.unsubscribe();
    this.loan = undefined;
  }

  private contentOf(text: string): Content {
    if (text.length > CLIPBOARD_CHARS) throw tooLong();
    const { atoms } = this.x;
    const data = Buffer.from(text);
    const utf8 = (type: number): Format => ({ type, format: 8, data });
    const content: Content = new Map([
      [atoms.UTF8_STRING, utf8(atoms.UTF8_STRING)],
      [atoms["text/plain;charset=utf-8"], utf8(atoms["text/plain;charset=utf-8"])],
      [atoms.TEXT, utf8(atoms.UTF8_STRING)],
    ]);
    if (/[\u0100-\uffff]/.test(text)) return content;
    return content.set(atoms.STRING, { type: atoms.STRING, format: 8, data: Buffer.from(text, "latin1") });
  }

  private async isSecret(targets: number[]): Promise<boolean> {
    const hint = this.x.atoms["x-kde-passwordManagerHint"];
    if (!targets.includes(hint)) return false;
    const value = await this.reader.fetch(hint, HINT_BYTES);
    return typeof value === "string" || value.data.toString().startsWith("secret");
  }

  /** Copies another program's content. A password is not kept: its manager could no longer take it back. */
  private async keep(): Promise<Kept> {
    const { x } = this;
    const content: Content = new Map();
    if ((await x.ask("GetSelectionOwner", x.atoms.CLIPBOARD)) === 0) return { content, whole: true };
    const targets = (await this.reader.targets()) ?? [x.atoms.UTF8_STRING, x.atoms.STRING];
    if (await this.isSecret(targets)) return { content, whole: false };
    const named = await Promise.all(
      targets.map(async (target) => ({ target, name: await x.ask("GetAtomName", target).catch(() => "") })),
    );
    const isCopy = copiesAmong(named.map(({ name }) => name));
    const wanted = named
      .filter(({ name }) => name && !COMMAND.test(name) && !RESOURCE.test(name))
      .sort((a, b) => Number(isCopy(a.name)) - Number(isCopy(b.name)));

    const lost: string[] = [];
    let deadline = performance.now() + KEEPING_MS;
    let room = KEPT_BYTES;
    for (const { target, name } of wanted) {
      const hasRoom = content.size < KEPT_FORMATS && performance.now() < deadline;
      const found = hasRoom
        ? await this.reader.fetch(target, room).catch((error) => {
            if (!hasCode(error, "unresponsive")) throw error;
            deadline = 0;
          })
        : undefined;
      if (typeof found === "object") {
        content.set(target, found);
        room -= found.data.length;
      } else if (found !== "refused") lost.push(name);
    }
    if (lost.length > 0) this.log.warn("Clipboard formats could not be kept", { formats: lost.length });
    // An owner that gives nothing has nothing to lose, unless it is a picture that only the X server holds.
    const isOnlyResource = content.size === 0 && named.some(({ name }) => RESOURCE.test(name));
    return { content, whole: !isOnlyResource && lost.every(isCopy) };
  }
}
