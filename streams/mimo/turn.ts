import type { MimoSignal } from "./signals.js";

/** What a stream says of the turn that runs, and of one that is submitted meanwhile. */
export class Turn {
  /** `behind`: it was submitted while another ran, whose end is not its own. */
  state: "unsent" | "behind" | "sent" | "running" | "ended" = "unsent";
  /** The data of a request for permission that the person has not answered. */
  permission: unknown;
  /** A frame with text could not be read, so `text` may be short of the answer. */
  textLost = false;
  private busy = false;
  private partial: string | undefined;
  private shown: string | undefined;

  /** The submitted turn's answer so far. */
  get text(): string | undefined {
    return this.partial ?? this.shown;
  }

  submit(): void {
    this.state = this.busy ? "behind" : "sent";
  }

  note(signal: MimoSignal): void {
    const ours = this.state === "sent" || this.state === "running";
    if (signal.kind === "lost" && ours) this.textLost = true;
    if (signal.kind !== "event") return;
    const { type } = signal;
    const data = signal.data as { text?: unknown; req?: unknown; ui?: Record<string, unknown> } | null;
    // `busy` may go on repeating while the person is asked.
    if (type !== "busy") this.permission = type === "permission" ? (data?.req ?? data ?? {}) : undefined;
    if (type === "busy" || type === "idle") this.advance(type === "busy");
    else if (ours && type === "text-partial" && typeof data?.text === "string") this.partial = data.text;
    else if (ours && data?.ui?.kind === "text" && typeof data.ui.text === "string" && !data.ui.partID) {
      this.shown = data.ui.text;
    }
  }

  private advance(busy: boolean): void {
    this.busy = busy;
    if (busy && this.state === "sent") this.state = "running";
    else if (!busy && this.state === "running") this.state = "ended";
    else if (!busy && this.state === "behind") this.state = "sent";
  }
}
