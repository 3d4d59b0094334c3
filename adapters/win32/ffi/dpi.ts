import { DeskError } from "../../../streams/errors.js";
import { bind } from "./bind.js";
import type { Declarations } from "./declarations.js";

export const declarations = {
  constants: { DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2: -4, DPI_AWARENESS_PER_MONITOR_AWARE: 2 },
  functions: {
    user32: {
      SetProcessDpiAwarenessContext: "int (intptr)",
      GetThreadDpiAwarenessContext: "intptr ()",
      GetAwarenessFromDpiAwarenessContext: "int (intptr)",
    },
  },
} as const satisfies Declarations;

const { user32 } = bind(declarations);
const C = declarations.constants;

/** Makes all threads of this process see physical pixels. Every native helper calls it before anything else. */
export function becomeDpiAware(): void {
  // This fails if the awareness has been set before, which may have been to the same effect.
  user32.SetProcessDpiAwarenessContext(C.DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2);
  const awareness = user32.GetAwarenessFromDpiAwarenessContext(user32.GetThreadDpiAwarenessContext());
  if (awareness === C.DPI_AWARENESS_PER_MONITOR_AWARE) return;
  throw new DeskError(
    "unsupported",
    "Windows scales this program's coordinates, so clicks would miss. " +
      'Turn off "Override high DPI scaling behavior" on the Compatibility tab of node.exe.',
  );
}
