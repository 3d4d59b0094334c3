/** The applications: a ledger, one that floods, and guests that open, churn, hang and die. */
import { setTimeout as sleep } from "node:timers/promises";
import { Ledger } from "./ledger.js";
import type { Dice, Loops } from "./loops.js";
import type { Application, Machine } from "./machine.js";
import type { Record } from "./record.js";

const GUESTS = 2;
const MAX_BUTTONS = 30;
/** Past the 2 s after which the product takes an application to be hung. */
const HANG_MS = 3000;
const FLOOD = { buttons: 100, perSecond: 10_000, seconds: 2, slices: 20, ahead: 10, restMs: 30_000 };

/** An application, and the buttons that it has been told to show. */
class Guest {
  steps = 0;
  private readonly buttons: string[] = [];
  private serial = 0;

  constructor(
    readonly application: Application,
    /** In steps. */
    readonly lifetime: number,
  ) {}

  async churn(dice: Dice): Promise<void> {
    await Promise.all(Array.from({ length: 5 }, () => this.application.send(this.edit(dice))));
  }

  private edit(dice: Dice): string {
    const { buttons } = this;
    const fresh = ++this.serial;
    const kind = dice.pick(["add", "add", "remove", "rename", "hide", "show", "move", "status", "name"]);
    const id = dice.pick(buttons);
    if (kind === "status" || kind === "name") return `${kind} Text ${fresh}`;
    if (!id || (kind === "add" && buttons.length < MAX_BUTTONS)) {
      buttons.push(`${fresh}`);
      return `add ${fresh} Made ${fresh}`;
    }
    if (kind === "rename") return `rename ${id} Renamed ${fresh}`;
    if (kind === "move") return `move ${id} ${dice.below(buttons.length)}`;
    if (kind === "hide" || kind === "show") return `${kind} ${id}`;
    buttons.splice(buttons.indexOf(id), 1);
    return `remove ${id}`;
  }
}

export class Applications {
  ledger!: Ledger;
  /** While a part of the desktop is down, applications are expected to end. */
  doomed = false;
  flooder!: Application;
  private readonly guests: (Guest | undefined)[] = Array(GUESTS).fill(undefined);
  /** Of each burst, in changes a second. */
  private readonly rates: number[] = [];
  private serial = 0;

  constructor(
    private readonly machine: Machine,
    private readonly record: Record,
    private readonly browsers: boolean,
  ) {}

  get all(): Application[] {
    return [this.ledger?.application, this.flooder, ...this.guests.map((guest) => guest?.application)].filter(
      (each) => each !== undefined,
    );
  }

  /** Ends them all, and opens those that stay. */
  async renew(): Promise<void> {
    await Promise.all(this.all.map((each) => each.stop()));
    this.guests.fill(undefined);
    const [toolkit] = this.machine.toolkits;
    const [ledger, flooder] = await Promise.all([this.open(toolkit, "Ledger"), this.open(toolkit, "Flood")]);
    this.ledger = new Ledger(ledger, this.record);
    this.flooder = flooder;
    await Promise.all([this.ledger.clear(), flooder.send(`fill ${FLOOD.buttons}`)]);
    this.doomed = false;
  }

  run(loops: Loops): void {
    const unlessDoomed = (step: (dice: Dice) => Promise<unknown>) => (dice: Dice) =>
      step(dice).catch((error) => {
        if (!this.doomed) throw error;
      });
    for (const place of this.guests.keys()) {
      loops.add(
        300,
        unlessDoomed((dice) => this.live(place, dice)),
      );
    }
    loops.add(
      FLOOD.restMs,
      unlessDoomed(() => this.flood()),
    );
    loops.add(
      60_000,
      unlessDoomed(() => this.hang(this.ledger.application)),
    );
  }

  /** Last changes, which only their events can have brought into the mirror. Each application has applied them. */
  async stir(dice: Dice): Promise<void> {
    await Promise.all([...this.guests.map((guest) => guest?.churn(dice.fork())), this.flooder.send("flood 1000")]);
  }

  /** How fast the bursts were. */
  get bursts(): string {
    const rates = this.rates.toSorted((a, b) => a - b);
    // Within the timers' own error.
    const full = rates.filter((rate) => rate >= 0.98 * FLOOD.perSecond).length;
    const spread = `slowest ${rates[0]}, median ${rates[rates.length >> 1]}, fastest ${rates.at(-1)}`;
    return `${full} of ${rates.length} bursts at the full rate. Changes a second: ${spread}`;
  }

  private open(toolkit: string, role: string): Promise<Application> {
    this.record.count(`applications opened: ${toolkit}`);
    // No title is a part of another.
    return this.machine.open(toolkit, `${role}-${++this.serial}-soak`);
  }

  private async hang(application: Application): Promise<void> {
    await application.send(`hang ${HANG_MS}`);
    this.record.count("applications hung");
  }

  /** One step of a guest's life. Some die while they hang. */
  private async live(place: number, dice: Dice): Promise<void> {
    if (this.doomed) return;
    const guest = this.guests[place];
    if (!guest) {
      const toolkits = this.machine.toolkits.filter((toolkit) => this.browsers || toolkit !== "chromium");
      this.guests[place] = new Guest(await this.open(dice.pick(toolkits), "Guest"), 30 + dice.below(60));
      return;
    }
    const { application } = guest;
    const step = ++guest.steps;
    await guest.churn(dice);
    if (step === 10 && dice.below(2)) await application.send(dice.pick(["dialog", "table 5000"]));
    if (step === 20) await this.hang(application);
    if (step < guest.lifetime) return;
    if (dice.below(2)) await this.hang(application);
    this.guests[place] = undefined;
    await application.stop();
    this.record.count("applications killed");
  }

  /** A burst at the full rate, or as fast as the application can. Slices are sent ahead, so that it never waits for us. */
  private async flood(): Promise<void> {
    const { perSecond, seconds, slices, ahead } = FLOOD;
    const started = performance.now();
    const sent: Promise<unknown>[] = [];
    while (sent.length < seconds * slices && performance.now() - started < 2000 * seconds) {
      const slice = this.flooder.send(`flood ${perSecond / slices}`);
      // Its failure is met below.
      slice.catch(() => {});
      sent.push(slice);
      await sent.at(-ahead);
      const early = started + (1000 * sent.length) / slices - performance.now();
      if (early > 0 && sent.length < seconds * slices) await sleep(early);
    }
    await Promise.all(sent);
    const changes = (sent.length * perSecond) / slices;
    const spent = Math.max(seconds, (performance.now() - started) / 1000);
    this.rates.push(Math.round(changes / spent));
    this.record.count("flood: changes", changes);
  }
}
