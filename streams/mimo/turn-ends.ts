import type { EventBody } from "../model.js";
import { isControl } from "./signals.js";

type MimoBody = Extract<EventBody, { kind: "mimo" }>;

/** Follows one session's events in the journal, to tell the `idle` that ends a turn from one that only repeats. */
export class TurnEnds {
  /** The last words of the turn that runs, or that has just ended. */
  answer: string | undefined;
  private isRunning = false;

  /** Whether the event ends a turn. */
  note({ event, data }: MimoBody): boolean {
    const wasRunning = this.isRunning;
    if (event === "idle") this.isRunning = false;
    else if (event === "permission" || !isControl(event)) this.isRunning = true;
    if (this.isRunning && !wasRunning) this.answer = undefined;
    const { text, ui } = (data ?? {}) as { text?: unknown; ui?: { kind?: unknown; text?: unknown } };
    const words = event === "text-partial" ? text : ui?.kind === "text" ? ui.text : undefined;
    if (typeof words === "string") this.answer = words;
    return wasRunning && !this.isRunning;
  }
}
