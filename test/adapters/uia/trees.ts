/** The adapter in Windows Node, and the hints that it has given. */
import { catchError, EMPTY, type Observable, share } from "rxjs";
import type { Accessibility, Hint, HintBatch, Ports } from "../../../streams/ports.js";
import type { WindowsRig } from "../../support/windows.js";
import { type Bridge, openAdapter } from "../../support/wine/bridge.js";

export interface Trees extends Bridge<Pick<Ports, "accessibility" | "controls">> {
  port: Accessibility;
  /** Not yet taken by a View. */
  hints: Hint[];
  batches$: Observable<HintBatch>;
  /** The windows whose events are failing, by the latest batch. */
  deaf(): string[];
}

export async function openTrees(rig: WindowsRig): Promise<Trees> {
  const bridge = await openAdapter<Ports>(rig, "adapters/uia/index.js", { UV_THREADPOOL_SIZE: "32" });
  const hints: Hint[] = [];
  let deaf: string[] = [];
  const batches$ = bridge.ports.accessibility.hints$.pipe(
    catchError(() => EMPTY),
    share(),
  );
  batches$.subscribe((batch) => {
    hints.push(...batch.hints);
    deaf = batch.deaf ?? [];
  });
  return { ...bridge, port: bridge.ports.accessibility, hints, batches$, deaf: () => deaf };
}
