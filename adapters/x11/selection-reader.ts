import { filter } from "rxjs";
import type { Property } from "x11";
import { DeskError } from "../../streams/errors.js";
import { APP_DEADLINE_MS } from "../../streams/ports.js";
import { type Connection, wordsOf } from "./connection.js";

/** The longest that one format may take to arrive. */
const TRANSFER_MS = 10_000;
/** Transfers take turns among these properties, so that a late answer is not taken for a later one's. */
const PROPERTIES = 32;
const MAX_TRANSFERS = 16;
const TARGETS_BYTES = 4096;
const NEW_VALUE = 0;

export type Format = Pick<Property, "type" | "format" | "data">;

function ownerSilent(): DeskError {
  const message = "The application that holds the clipboard is not answering. Wait for it, or set the clipboard anew.";
  return new DeskError("unresponsive", message);
}

/** Fetches the clipboard's formats from its owner. */
export class SelectionReader {
  private turn = 0;
  private transfers = 0;

  constructor(private readonly x: Connection) {}

  /** Gives undefined if the owner won't tell. */
  async targets(): Promise<number[] | undefined> {
    const list = await this.fetch(this.x.atoms.TARGETS, TARGETS_BYTES);
    return typeof list === "string" ? undefined : wordsOf(list.data);
  }

  async fetch(target: number, maxBytes: number): Promise<Format | "refused" | "too large"> {
    if (this.transfers >= MAX_TRANSFERS)
      throw new DeskError("busy", "The clipboard has too many readers. Try again soon.");
    this.transfers++;
    try {
      return await this.transfer(target, maxBytes);
    } finally {
      this.transfers--;
    }
  }

  private async transfer(target: number, maxBytes: number): Promise<Format | "refused" | "too large"> {
    const { x } = this;
    const name = `_DESKWATCH_SELECTION_${this.turn++ % PROPERTIES}`;
    const [property, time] = await Promise.all([x.ask("InternAtom", false, name), x.time()]);
    const answers$ = x
      .on("SelectionNotify")
      .pipe(filter((event) => (event.property ? event.property === property : event.target === target)));
    const convert = (): Promise<void> => x.ask("ConvertSelection", x.own, x.atoms.CLIPBOARD, target, property, time);
    if (!(await x.answer(answers$, convert, APP_DEADLINE_MS, ownerSilent)).property) return "refused";

    const read = (): Promise<Property> => x.ask("GetProperty", 0, x.own, property, 0, 0, Math.ceil(maxBytes / 4) + 1);
    const remove = (): Promise<void> => x.ask("DeleteProperty", x.own, property);
    let part = await read();
    const parts: Buffer[] = [];
    let bytes = 0;
    const keep = (): void => {
      bytes += part.data.length + part.bytesAfter;
      if (bytes <= maxBytes) parts.push(part.data);
    };
    if (part.type === x.atoms.INCR) {
      const parts$ = x
        .on("PropertyNotify")
        .pipe(filter((event) => event.atom === property && event.state === NEW_VALUE));
      const deadline = performance.now() + TRANSFER_MS;
      // One that is too large is still taken to its end: some owners serve nobody else until then.
      do {
        if (performance.now() > deadline) throw ownerSilent();
        await x.answer(parts$, remove, APP_DEADLINE_MS, ownerSilent);
        part = await read();
        keep();
      } while (part.data.length > 0);
    } else keep();
    await remove();
    if (part.type === 0) return "refused";
    return bytes > maxBytes ? "too large" : { type: part.type, format: part.format, data: Buffer.concat(parts) };
  }
}
