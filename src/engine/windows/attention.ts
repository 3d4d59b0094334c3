/** What a wait of hours attends to: its own windows, which it keeps mirrored as a rule does, and none of the others. */
import type { Subscription } from "rxjs";
import type { Mirror } from "../../../streams/mirror/mirror.js";
import type { Attention, LookingCall } from "../call/call.js";

/** A window whose events are failing is scanned this often. */
const DEAF_SCAN_MS = 2000;

export class PinnedAttention implements Attention {
  private readonly pins = new Map<Mirror, Subscription>();
  private deaf: Mirror[] = [];

  /** `comesTrueAt` gives the time at which the condition will hold if nothing happens, where there is one. */
  constructor(private readonly comesTrueAt: () => number) {}

  heeds(mirror: Mirror): boolean {
    return this.pins.has(mirror);
  }

  get dueAt(): number {
    return Math.min(this.comesTrueAt(), ...this.deaf.map(({ scannedAt }) => scannedAt + DEAF_SCAN_MS));
  }

  /** Where no pin is left, it keeps up all mirroring, as a call does. */
  turnTo({ core, desktop }: LookingCall, wanted: Mirror[]): void {
    const { mirrors } = desktop.watcher;
    for (const [mirror, pin] of this.pins) {
      if (wanted.includes(mirror)) continue;
      pin.unsubscribe();
      this.pins.delete(mirror);
    }
    for (const mirror of wanted)
      if (!this.pins.has(mirror)) this.pins.set(mirror, mirrors.pin(mirror.window) ?? core.desktops.hold());
    this.deaf = wanted.filter(({ window }) => mirrors.deaf.includes(window.id));
  }

  close(): void {
    for (const pin of this.pins.values()) pin.unsubscribe();
    this.pins.clear();
  }
}
