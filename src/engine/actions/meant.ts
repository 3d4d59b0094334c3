/** The widget that an `act` means, where its target has found only that widget's words. */

import { isStatic, pathTo, type View } from "../../../streams/mirror/view.js";
import { parseSelector, select } from "../query/selector.js";
import { elementsOf, type Found } from "../windows/look.js";

/**
 * A name matches a text better than the widget that has a little more in its own. `isAble` tells the widgets that the
 * action is for. It is the one that the text is in, else the only one that the target also matches.
 */
export function widgetMeant(found: Found, target: string, isAble: (view: View) => boolean): Found {
  const { mirror, view } = found;
  if (isAble(view) || !(isStatic(view) || view.role === "cell") || !mirror.view) return found;
  const [parent, grandparent] = (pathTo(mirror.view, view.ref) ?? []).slice(0, view.isPiece ? undefined : -1).reverse();
  const holder = parent?.role === "cell" ? grandparent : parent;
  if (holder && isAble(holder)) return { mirror, view: holder };
  const able = elementsOf([mirror]).filter((each) => isAble(each.view));
  const selector = parseSelector(target);
  const [other, rival] = selector.ordinal || selector.chain ? [] : select(able, selector);
  return other && !rival && !other.view.isPiece ? other : found;
}
