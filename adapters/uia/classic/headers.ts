/** A header, which has an item for each column: that of a list view, or one that stands alone. */
import type { State } from "../../../streams/model.js";
import { styleOf } from "../hwnd.js";
import type { Turn } from "../lane.js";
import { send } from "../messages.js";
import { oncePerTurn } from "../once.js";
import { C } from "./declarations.js";
import { type Control, each, type Item, indexes, onlyByPointer, type Part } from "./item.js";
import { remoteRect, withRemote } from "./remote.js";

/** Of a wider table, the other columns are not asked. */
const MAX_ITEMS = 64;

export interface Heading {
  title: string;
  /** Programs hide a column by giving it no width. */
  hidden?: boolean;
  states: Partial<Record<State, unknown>>;
}

/** Each column's title, and the sorting that its arrow shows. Empty if the header's process is closed to us. */
export const headingsOf = oncePerTurn(async (turn: Turn, header: number): Promise<Heading[]> => {
  const count = Math.min(MAX_ITEMS, (await send(turn, header, C.HDM_GETITEMCOUNT)) | 0);
  const headings = await withRemote({ turn, hwnd: header }, (remote) =>
    each(indexes(0, count), async (index): Promise<Heading> => {
      const item = await remote.ask(C.HDM_GETITEMW, index, "HDITEMW", {
        mask: C.HDI_TEXT | C.HDI_FORMAT | C.HDI_WIDTH,
      });
      const [ascending, descending] = [C.HDF_SORTUP, C.HDF_SORTDOWN].map((arrow) => (item?.fmt ?? 0) & arrow);
      return {
        title: remote.text(),
        hidden: item?.cxy === 0,
        states: { sorted: ascending || descending, ascending, descending },
      };
    }),
  );
  return headings ?? [];
});

/** Without a `header` that shows, it has no place and takes no click. */
export function headerPart(header: Pick<Control, "turn" | "hwnd"> | undefined, heading: Heading, column: number): Part {
  return {
    key: `h${column}`,
    role: "columnheader",
    name: heading.title,
    states: heading.states,
    hidden: heading.hidden,
    does: { invoke: Boolean(header && styleOf(header.hwnd) & C.HDS_BUTTONS) && onlyByPointer },
    place: () => (header ? remoteRect(header, C.HDM_GETITEMRECT, column) : null),
  };
}

export async function readHeader(control: Control): Promise<Item> {
  const headings = await headingsOf(control.turn, control.hwnd);
  const parts = headings.flatMap((heading, column) => (heading.title ? headerPart(control, heading, column) : []));
  return { role: "group", name: "", parts };
}
