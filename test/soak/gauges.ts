/** Memory and handles of the processes that live to the end. */
import type { Measure, Probe } from "./probes.js";
import type { World } from "./world.js";

interface Reading extends Measure {
  at: number;
  handles: number;
}

/** How much a process may gain after its warm-up, however long the run. docs/testing.md gives the reasons. */
const MARGINS = { data: 3, code: 4, resident: 64, handles: 12, pending: 12 };
/** What the journal and the windows' histories may weigh at any time. */
const MAX_PASTS_MB = 32;

const heapOf = ({ data, code, pasts }: Reading) => data + code + pasts;

function table(readings: Reading[]): string {
  const rows = readings.map((each) => [
    ...[each.at / 60, heapOf(each), each.data, each.code, each.pasts, each.resident].map((cell) => cell.toFixed(1)),
    `${each.handles}`,
  ]);
  return [["minute", "heap", "= data", "+ code", "+ pasts", "resident", "handles"], ...rows]
    .map((row) => row.map((cell) => cell.padStart(10)).join(""))
    .join("\n");
}

export class Gauges {
  private readonly readings = new Map<Probe, Reading[]>();

  constructor(
    private readonly world: World,
    private readonly warmUpMs: number,
  ) {}

  /** With the clients at rest. */
  async read(): Promise<void> {
    const { probes, machine, record } = this.world;
    const lasting = ["daemon", ...machine.helpers, ...machine.relays];
    const warm = probes
      .alive()
      .filter(({ name, since }) => lasting.includes(name) && performance.now() - since >= this.warmUpMs);
    const measures = await Promise.all(warm.map((probe) => probe.measure()));
    const handles = await machine.handles(warm.map(({ pid }) => pid));
    const lines = warm.flatMap((probe, index) => {
      const measure = measures[index];
      if (!measure) return [];
      const reading = { ...measure, handles: handles[index], at: record.seconds };
      this.readings.set(probe, [...(this.readings.get(probe) ?? []), reading]);
      if (reading.pasts > MAX_PASTS_MB) record.find("flat", `The daemon's pasts weigh ${reading.pasts.toFixed(1)} MB`);
      return machine.relays.includes(probe.name)
        ? []
        : `${probe.name} ${heapOf(reading).toFixed(1)} MB, ${reading.handles} handles`;
    });
    if (lines.length > 0) record.say(lines.join("; "));
  }

  /** A leak raises the floor. A burst that happened to be in the air raises one reading, so the lower of the last two counts. */
  judge(): void {
    const { probes, machine, record } = this.world;
    const judged = probes.alive().filter((probe) => (this.readings.get(probe)?.length ?? 0) >= 3);
    for (const name of ["daemon", ...machine.helpers, ...machine.relays]) {
      if (!judged.some((probe) => probe.name === name)) record.find("flat", `${name} did not live to be measured`);
    }
    for (const probe of judged) {
      const [first, ...later] = this.readings.get(probe) as Reading[];
      const changes = Object.entries(MARGINS).map(([gauge, margin]) => {
        const last = Math.min(...later.slice(-2).map((reading) => reading[gauge]));
        const change = `${gauge} ${+first[gauge].toFixed(1)} to ${+last.toFixed(1)}`;
        if (!(last - first[gauge] <= margin)) record.find("flat", `${probe.name} went from ${change}`);
        return change;
      });
      record.say(`${probe.name}, since ${first.at.toFixed(0)} s: ${changes.join(", ")}`);
      if (probe.name === "daemon") record.conclude(`The last daemon, in MB:\n${table([first, ...later])}`);
    }
  }
}
