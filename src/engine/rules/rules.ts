/** All the rules of one daemon, and whose they are. */
import { type Observable, Subject } from "rxjs";
import { Backlog } from "../../../streams/bounded.js";
import type { Meter } from "../../../streams/counters.js";
import { DeskError } from "../../../streams/errors.js";
import type { Session } from "../call/session.js";
import type { Rule, RuleEvent } from "./rule.js";

export const RULES_PER_CONNECTION = 50;
/** The agents' rules together, and as many of the person's. */
export const MAX_RULES = 200;
/** The events that wait for a connection's next result. */
const UNTOLD_EVENTS = 20;

/** A connection, by the signal that stands for its client. */
export type Owner = Session["ended"] | "person";

export interface Untold {
  events: RuleEvent[];
  /** So many earlier ones found no room. */
  omitted: number;
}

export class Rules {
  /** Why files of the person's are not in force. */
  problems: string[] = [];
  private readonly told = new Subject<{ owner: Owner; event: RuleEvent }>();
  /** Each event of an agent's rule, as it happens. */
  readonly told$: Observable<{ owner: Owner; event: RuleEvent }> = this.told.asObservable();
  private readonly owners = new Map<Owner, Map<string, Rule>>();
  private readonly inboxes = new Map<Owner, { backlog: Backlog<RuleEvent>; omitted: number }>();

  constructor(private readonly meter: Meter) {}

  get all(): { owner: Owner; rule: Rule }[] {
    return [...this.owners].flatMap(([owner, rules]) => [...rules.values()].map((rule) => ({ owner, rule })));
  }

  /** Whether a rule of the person's is watching, for which the daemon must stay. */
  get isNeeded(): boolean {
    return this.of("person").some(({ isDone }) => !isDone);
  }

  of(owner: Owner): Rule[] {
    return [...(this.owners.get(owner)?.values() ?? [])];
  }

  find(owner: Owner, name: string): Rule | undefined {
    return this.owners.get(owner)?.get(name);
  }

  /** Starts it, in place of one that has its name. Throws `busy` where there is no room. */
  add(owner: Owner, rule: Rule): void {
    const { name } = rule.options;
    if (!this.find(owner, name)) this.needRoom(owner);
    this.find(owner, name)?.close();
    this.open(owner).set(name, rule);
    rule.start();
  }

  remove(owner: Owner, name: string): void {
    this.find(owner, name)?.close();
    this.owners.get(owner)?.delete(name);
  }

  tell(owner: Owner, event: RuleEvent): void {
    this.open(owner);
    this.inboxes.get(owner)?.backlog.push(event);
    this.told.next({ owner, event });
  }

  /** Gives what this connection has not been told of its rules, which then counts as told. */
  takeUntold({ ended, told }: Session): Untold {
    const inbox = this.inboxes.get(ended);
    const events = inbox?.backlog.take().filter((event) => !told.hasHad(event)) ?? [];
    told.note(events, events.at(-1)?.seq ?? 0);
    const omitted = inbox?.omitted ?? 0;
    if (inbox) inbox.omitted = 0;
    return { events, omitted };
  }

  close(): void {
    for (const owner of this.owners.keys()) this.forget(owner);
  }

  private needRoom(owner: Owner): void {
    const isPerson = owner === "person";
    if (!isPerson && this.of(owner).length >= RULES_PER_CONNECTION)
      throw new DeskError("busy", `This connection has ${RULES_PER_CONNECTION} rules, which is the limit. Remove one.`);
    if (this.all.filter((each) => (each.owner === "person") === isPerson).length < MAX_RULES) return;
    const whose = isPerson ? "There are" : "The connections together have";
    throw new DeskError("busy", `${whose} ${MAX_RULES} rules, which is the limit. Remove one.`);
  }

  private open(owner: Owner): Map<string, Rule> {
    const known = this.owners.get(owner);
    if (known) return known;
    const rules = new Map<string, Rule>();
    this.owners.set(owner, rules);
    if (owner === "person") return rules;
    const backlog = new Backlog<RuleEvent>({ max: UNTOLD_EVENTS, meter: this.meter, onDrop: () => inbox.omitted++ });
    const inbox = { backlog, omitted: 0 };
    this.inboxes.set(owner, inbox);
    owner.addEventListener("abort", () => this.forget(owner));
    return rules;
  }

  private forget(owner: Owner): void {
    for (const rule of this.of(owner)) rule.close();
    this.inboxes.get(owner)?.backlog.abandon();
    this.owners.delete(owner);
    this.inboxes.delete(owner);
  }
}
