/** Having an element perform one of its own operations. */

import type { View } from "../../../streams/mirror/view.js";
import type { Operation } from "../../../streams/ports.js";
import type { Stage } from "../pipeline/stage.js";
import { send } from "../pipeline/stage.js";
import type { Found } from "../windows/look.js";

export function operate(
  stage: Stage,
  { mirror, view }: { mirror: Found["mirror"]; view: Pick<View, "id"> },
  operation: Operation,
): Promise<void> {
  return send(stage, () =>
    stage.desktop.backend.accessibility.perform(mirror.window.id, view.id, operation, stage.signal),
  );
}
