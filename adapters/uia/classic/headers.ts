/** The header of a list view, which has an item for each column. */
import type { State } from "../../../streams/model.js";
import type { Turn } from "../lane.js";
import { send } from "../messages.js";
import { oncePerTurn } from "../once.js";
import { C } from "./declarations.js";
import { each, indexes } from "./item.js";
import { withRemote } from "./remote.js";

/** Of a wider table, the other columns are not asked. */
const MAX_ITEMS = 64;

export interface Heading {
  title: string;
  states: Partial<Record<State, unknown>>;
}

/** Each column's title, and the sorting that its arrow shows. Empty if the header's process is closed to us. */
export const headingsOf = oncePerTurn(async (turn: Turn, header: number): Promise<Heading[]> => {
  const count = Math.min(MAX_ITEMS, (await send(turn, header, C.HDM_GETITEMCOUNT)) | 0);
  const headings = await withRemote({ turn, hwnd: header }, (remote) =>
    each(indexes(0, count), async (index): Promise<Heading> => {
      const item = await remote.ask(C.HDM_GETITEMW, index, "HDITEMW", { mask: C.HDI_TEXT | C.HDI_FORMAT });
      const [ascending, descending] = [C.HDF_SORTUP, C.HDF_SORTDOWN].map((arrow) => (item?.fmt ?? 0) & arrow);
      return { title: remote.text(), states: { sorted: ascending || descending, ascending, descending } };
    }),
  );
  return headings ?? [];
});
