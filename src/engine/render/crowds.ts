/** Crowds of changes that all say the same, and would bury the rest of a diff. Each is summed up in one line. */
import { groupBy } from "../../../streams/digest/slots.js";
import type { Change } from "../../../streams/model.js";
import { elementLabel, plural } from "./lines.js";

/** More alike changes than this are a crowd. */
const MAX_ALIKE = 12;

/** A modal dialog switches off all the tool bars behind it. */
function switchOf({ op, states = [], was = {}, index }: Change): string | undefined {
  if (op !== "changed" || index !== undefined || !was.states || Object.keys(was).length > 1) return undefined;
  const others = (all: readonly string[]): string => String(all.filter((state) => state !== "disabled"));
  const isOff = states.includes("disabled");
  if (isOff === was.states.includes("disabled") || others(states) !== others(was.states)) return undefined;
  return isOff ? "+disabled" : "-disabled";
}

export function withCrowdsFolded(changes: readonly Change[]): { others: readonly Change[]; lines: string[] } {
  const parents = new Set(changes.map(({ parent }) => parent));
  /** A chart has an empty group for each of its points, and their names differ only in a number. */
  const seriesOf = ({ op, role, ref, parent, name }: Change): string | undefined =>
    op === "added" && role === "group" && !parents.has(ref) ? `${parent} ${name.replace(/\d+/g, "")}` : undefined;
  const folded = new Set<Change>();
  const lines: string[] = [];
  for (const [key, crowd] of groupBy([...changes], (change) => switchOf(change) ?? seriesOf(change) ?? "")) {
    const [first] = crowd;
    if (key === "" || !first || crowd.length <= MAX_ALIKE) continue;
    for (const change of crowd) folded.add(change);
    lines.push(
      first.op === "added"
        ? `+ ${elementLabel(first)}, and ${crowd.length - 1} more like it`
        : `~ ${elementLabel(first)} and ${plural(crowd.length - 1, "more element")} ${key}`,
    );
  }
  return { others: changes.filter((change) => !folded.has(change)), lines };
}
