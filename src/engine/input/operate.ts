/** Having an element perform one of its own operations. */

import type { View } from "../../../streams/mirror/view.js";
import type { Operation } from "../../../streams/ports.js";
import type { Delivery } from "../pipeline/delivery.js";
import type { Found } from "../windows/look.js";

export function operate(
  delivery: Delivery,
  { mirror, view }: { mirror: Found["mirror"]; view: Pick<View, "id"> },
  operation: Operation,
): Promise<void> {
  return delivery.send(() =>
    delivery.desktop.backend.accessibility.perform(mirror.window.id, view.id, operation, delivery.signal),
  );
}
