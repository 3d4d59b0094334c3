/** One program's windows at one moment, and what two such moments tell of the step between them. */
import { diff } from "../../../streams/mirror/diff.js";
import { findView, isStatic, pathTo, type View, walk } from "../../../streams/mirror/view.js";
import { ROW_ROLES, type Role } from "../../../streams/model.js";
import type { WindowInfo } from "../../../streams/ports.js";
import { fold } from "../../../streams/text.js";
import type { Watcher } from "../../../streams/watcher.js";
import { wordsOf } from "./wording.js";

export interface Still {
  windows: WindowInfo[];
  views: Map<string, View>;
}

export function stillOf(watcher: Watcher, belongs: (window: WindowInfo) => boolean): Still {
  const windows = watcher.list.windows.filter(belongs);
  const views = new Map<string, View>();
  for (const { id } of windows) {
    const view = watcher.mirrors.find(id)?.view;
    if (view) views.set(id, view);
  }
  return { windows, views };
}

export function viewIn({ views }: Still, ref: string): View | undefined {
  return [...views.values()].map((root) => findView(root, ref)).find(Boolean);
}

/** The clearest sign that a step has worked. */
export type StepSign =
  | { kind: "opened"; title: string; isDialog: boolean; isNewTitle: boolean }
  | { kind: "closed" }
  | { kind: "message"; text: string }
  | { kind: "menu" };

/** What appears in these is data, or passes with the pointer. */
const NO_MESSAGES: ReadonlySet<Role> = new Set([...ROW_ROLES, "menu", "menuitem", "tooltip", "toolbar", "combobox"]);
const TELLING: readonly Role[] = ["alert", "status", "heading"];
const MESSAGE_CHARS = 200;
/** So many of a step's changes are looked at. */
const MAX_CHANGES = 200;

function messageIn(before: View, after: View): string | undefined {
  const earlier = new Set<string>();
  walk(before, (view) => view.children.length > 0 || earlier.add(wordsOf(view.name)));
  const rated = diff(before, after)
    .filter(({ change }) => change.op === "added" || change.was?.name !== undefined)
    .slice(0, MAX_CHANGES)
    .flatMap(({ view }) => {
      const { name, role, states } = view;
      const roles = pathTo(after, view.ref)?.map((each) => each.role) ?? [];
      const isWords = (isStatic(view) && role !== "image") || TELLING.includes(role);
      // "Sending…" may come and go too fast for a run to see it.
      const isSteady = /\p{L}/u.test(name) && name.length <= MESSAGE_CHARS && !/(…|\.\.\.)$/.test(name);
      if (!isWords || !isSteady || states.includes("offscreen") || roles.some((each) => NO_MESSAGES.has(each)))
        return [];
      const isNew = !earlier.has(wordsOf(name));
      // A program's own bars count lines, cells and sums whatever is done.
      if (!roles.includes("document") && (!isNew || roles.includes("status"))) return [];
      return { name, merit: 2 * Number(isNew) + Number(roles.some((each) => TELLING.includes(each))) };
    });
  return rated.toSorted((a, b) => b.merit - a.merit)[0]?.name;
}

/** `own` is the id of the window that the step was in. */
export function signBetween(before: Still, after: Still, own: string): StepSign | undefined {
  const isIn = ({ windows }: Still, wanted: string): boolean => windows.some(({ id }) => id === wanted);
  const fresh = after.windows.filter(({ id }) => !isIn(before, id));
  const opened = fresh.find(({ kind, splash }) => kind !== "popup" && !splash);
  if (opened) {
    const isNewTitle = !before.windows.some(({ title }) => fold(title).includes(fold(opened.title)));
    return { kind: "opened", title: opened.title, isDialog: opened.kind === "dialog", isNewTitle };
  }
  if (isIn(before, own) && !isIn(after, own)) return { kind: "closed" };
  if (fresh.length > 0) return { kind: "menu" };
  const [was, now] = [before.views.get(own), after.views.get(own)];
  const text = was && now && messageIn(was, now);
  return text ? { kind: "message", text } : undefined;
}
