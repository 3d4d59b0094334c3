/** Crowds of changes that all say the same, and would bury the rest of a diff. Each is summed up in one line. */
import { groupBy } from "../../../streams/digest/slots.js";
import { type Change, ROW_ROLES } from "../../../streams/model.js";
import { elementLabel, plural, stateShift } from "./lines.js";

/** More alike changes than this are a crowd. It takes fewer in a long diff, and of what can no longer be used. */
const MAX_ALIKE = { usual: 12, few: 3 };

/** A modal dialog switches off all the tool bars behind it. */
function switchOf(change: Change): string | undefined {
  const { op, was = {}, index } = change;
  if (op !== "changed" || index !== undefined || Object.keys(was).length > 1) return undefined;
  const shift = String(stateShift(change));
  return shift === "+disabled" || shift === "-disabled" ? shift : undefined;
}

/** A dialog's spare fields and lists are disabled, and tell no value. Each is told of when it is switched on. */
function sparesAmong(changes: readonly Change[]): Set<string | undefined> {
  const spares = new Set<string | undefined>();
  for (const { op, ref, role, parent, states, value, ocr } of changes) {
    const isOff = states?.includes("disabled") || (ROW_ROLES.has(role) && spares.has(parent));
    if (op === "added" && isOff && (!value || ocr)) spares.add(ref);
  }
  return spares;
}

type Line = (first: string, more: number, key: string) => string;

export function withCrowdsFolded(
  changes: readonly Change[],
  isLong: boolean,
): { others: readonly Change[]; lines: string[] } {
  const spares = sparesAmong(changes);
  const spareOf = ({ ref }: Change): string | undefined => (spares.has(ref) ? "spare" : undefined);
  const parents = new Set(changes.map(({ parent }) => parent));
  /** A chart has an empty group for each of its points, and their names differ only in a number. */
  const seriesOf = ({ op, role, ref, parent, name }: Change): string | undefined =>
    op === "added" && role === "group" && !parents.has(ref) ? `${parent} ${name.replace(/\d+/g, "")}` : undefined;
  const folded = new Set<Change>();
  const lines: string[] = [];
  const fold = (keyOf: (change: Change) => string | undefined, line: Line): void => {
    for (const [key, [first, ...rest]] of groupBy(changes, keyOf)) {
      const most = MAX_ALIKE[isLong || key === "+disabled" ? "few" : "usual"];
      if (key === undefined || !first || rest.length < most) continue;
      for (const change of [first, ...rest]) folded.add(change);
      lines.push(line(elementLabel(first), rest.length, key));
    }
  };
  fold(switchOf, (first, more, key) => `~ ${first} and ${plural(more, "more element")} ${key}`);
  fold(seriesOf, (first, more) => `+ ${first}, and ${more} more like it`);
  fold(spareOf, (first, more) => `+ ${first} and ${plural(more, "more element")}, all disabled: map shows them`);
  return { others: changes.filter((change) => !folded.has(change)), lines };
}
