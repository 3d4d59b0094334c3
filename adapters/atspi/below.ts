import type { Accessible } from "./accessible.js";
import { roleOf } from "./vocabulary.js";

const MAX_DEPTH = 24;
const SEARCHED = ["window", "group", "toolbar"];

/** Asks the application for the elements with this role below `element`, other than those in menus and documents. */
export async function below(element: Accessible, wanted: number, depth = MAX_DEPTH): Promise<Accessible[]> {
  const role = (await element.role()) ?? 0;
  if (role === wanted) return [element];
  if (depth === 0 || !SEARCHED.includes(roleOf(role, []))) return [];
  return (await Promise.all((await element.children()).map((child) => below(child, wanted, depth - 1)))).flat();
}
