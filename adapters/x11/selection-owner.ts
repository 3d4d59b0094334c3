import { filter, Subject } from "rxjs";
import type { Events } from "x11";
import { DeskError, messageOf } from "../../streams/errors.js";
import type { Log } from "../../streams/ports.js";
import { type Connection, REPLACE } from "./connection.js";
import type { Format } from "./selection-reader.js";

/** More than this goes in parts. A plain request holds just under 256 KiB. */
const PART_BYTES = 128 * 1024;
/** How long a reader may take to ask for the next part. */
const PART_WAIT_MS = 10_000;
const MAX_TRANSFERS = 32;
const DELETED = 1;

/** What a selection offers: each format under the atom of its target. */
export type Content = Map<number, Format>;

/** Holds the clipboard, and hands its content to those who ask. */
export class SelectionOwner {
  /** Emits once a reader has been given all of one format. */
  readonly served$ = new Subject<{ content: Content; target: number; requestor: number }>();
  private offered?: { content: Content; since: number };
  private transfers = 0;

  constructor(
    private readonly x: Connection,
    log: Log,
  ) {
    x.on("SelectionRequest").subscribe((request) => {
      this.serve(request).catch((error) => log.warn("A paste was not completed", { error: messageOf(error) }));
    });
    x.on("SelectionClear").subscribe(({ selection, time }) => {
      // One that is older than our offer concerns an earlier offer.
      if (selection === x.atoms.CLIPBOARD && this.offered && ((time - this.offered.since) | 0) > 0) {
        this.offered = undefined;
      }
    });
  }

  /** What we offer, if the clipboard is still ours. */
  async content(): Promise<Content | undefined> {
    const owner = await this.x.ask("GetSelectionOwner", this.x.atoms.CLIPBOARD);
    return owner === this.x.own ? this.offered?.content : undefined;
  }

  /** Content with no formats leaves the clipboard without an owner. */
  async offer(content: Content): Promise<void> {
    const { x } = this;
    const since = await x.time();
    this.offered = { content, since };
    await x.ask("SetSelectionOwner", content.size > 0 ? x.own : 0, x.atoms.CLIPBOARD, since);
  }

  private formatOf(target: number): Format | undefined {
    if (!this.offered) return undefined;
    const { TARGETS, TIMESTAMP, ATOM, INTEGER } = this.x.atoms;
    const words = (type: number, values: number[]): Format => ({
      type,
      format: 32,
      data: Buffer.from(Uint32Array.from(values).buffer),
    });
    if (target === TARGETS) return words(ATOM, [TARGETS, TIMESTAMP, ...this.offered.content.keys()]);
    return target === TIMESTAMP ? words(INTEGER, [this.offered.since]) : this.offered.content.get(target);
  }

  private async serve(request: Events["SelectionRequest"]): Promise<void> {
    const { x } = this;
    const { requestor, selection, target, time } = request;
    // The oldest clients name no property.
    const property = request.property || target;
    const notify = (property: number): Promise<void> =>
      x.ask("SendEvent", requestor, 0, 0, { name: "SelectionNotify", time, requestor, selection, target, property });
    const content = this.offered?.content;
    const found = selection === x.atoms.CLIPBOARD ? this.formatOf(target) : undefined;
    if (!content || !found) return notify(0);
    const { type, format, data } = found;
    const write = (part: Buffer): Promise<void> =>
      x.ask("ChangeProperty", REPLACE, requestor, property, type, format, part);

    if (data.length <= PART_BYTES) await Promise.all([write(data), notify(property)]);
    else if (this.transfers >= MAX_TRANSFERS) {
      await notify(0);
      throw new DeskError("busy", "Too many large pastes run at once.");
    } else {
      const taken$ = x
        .on("PropertyNotify")
        .pipe(filter((event) => event.wid === requestor && event.atom === property && event.state === DELETED));
      const taken = (step: () => Promise<void>): Promise<unknown> =>
        x.answer(taken$, step, PART_WAIT_MS, () => new DeskError("unresponsive", "Its reader fell silent."));
      this.transfers++;
      try {
        x.watch(requestor);
        x.tell("ChangeProperty", REPLACE, requestor, property, x.atoms.INCR, 32, [data.length]);
        await taken(() => notify(property));
        for (let at = 0; at < data.length; at += PART_BYTES)
          await taken(() => write(data.subarray(at, at + PART_BYTES)));
        await write(Buffer.alloc(0));
      } finally {
        this.transfers--;
      }
    }
    this.served$.next({ content, target, requestor });
  }
}
