/** Keys for a widget that has the focus, each lot behind the guard of a long input. */

import type { Key } from "../../../streams/ports.js";
import { guardNext } from "../input/focus.js";
import { tap } from "../input/keys.js";
import type { Delivery } from "../pipeline/delivery.js";
import type { Found } from "../windows/look.js";
import { keyPen } from "./pens.js";

export async function pressKey(delivery: Delivery, found: Found, key: Key, times = 1): Promise<void> {
  await guardNext(delivery, found.mirror.window);
  for (let count = 0; count < times; count++) await tap(delivery, { modifiers: [], key });
}

/** Types into the widget, which has the focus. With `over`, in place of its text. */
export async function typeKeys(delivery: Delivery, field: Found, text: string, over = false): Promise<void> {
  await guardNext(delivery, field.mirror.window);
  await keyPen(delivery, field.mirror.window).write({ field, text, over });
}
