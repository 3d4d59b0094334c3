/** The books of one boundary. Whatever was produced is delivered, dropped or still held. */
export class Meter {
  produced = 0;
  delivered = 0;
  /** How many were dropped, for each reason. */
  readonly dropped: Record<string, number> = {};

  drop(reason: string, count = 1): void {
    if (count > 0) this.dropped[reason] = (this.dropped[reason] ?? 0) + count;
  }

  get lost(): number {
    return Object.values(this.dropped).reduce((sum, count) => sum + count, 0);
  }
}

export interface MeterReading {
  produced: number;
  delivered: number;
  dropped: Record<string, number>;
}

/** All meters by name, as `status` shows them. Names come from the code, never from input. */
export class Counters {
  private readonly meters = new Map<string, Meter>();

  meter(name: string): Meter {
    const meter = this.meters.get(name) ?? new Meter();
    this.meters.set(name, meter);
    return meter;
  }

  read(): Record<string, MeterReading> {
    return Object.fromEntries(
      [...this.meters].map(([name, { produced, delivered, dropped }]) => [
        name,
        { produced, delivered, dropped: { ...dropped } },
      ]),
    );
  }
}
