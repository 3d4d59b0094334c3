/** The source of a rule about events. */
import {
  combineLatest,
  concatMap,
  defer,
  filter,
  map,
  merge,
  type Observable,
  of,
  type Subscription,
  timer,
  using,
} from "rxjs";
import { placesFor } from "../../../adapters/mimo/descriptor.js";
import { TurnEnds } from "../../../streams/mimo/turn-ends.js";
import { type Event, type RuleMatch, windowOf } from "../../../streams/model.js";
import { NOTIFYING_APP } from "../../../streams/ports.js";
import { finderOf } from "../conditions/condition.js";
import { eventFilter } from "../news/filter.js";
import { quotePhrase } from "../query/quotation.js";
import { eventLines } from "../render/events.js";
import type { RuleCall, Source, When } from "./source.js";
import { Watched } from "./watched.js";

/** How often it checks that its events can come at all. */
const CHECK_MS = 10_000;

export function sessionsOf({ session: connection }: Pick<RuleCall, "session">, { session }: When): string[] {
  return session === undefined ? connection.settings().mimo_sessions : [session];
}

/** Gives a function that tells a MiMo event's part of a match, or undefined if the rule is not about that event. */
function mimoFilter(call: RuleCall, when: When): (event: Event) => RuleMatch | undefined {
  const turns = new Map(sessionsOf(call, when).map((session) => [session, new TurnEnds()]));
  const wanted = when.event === undefined ? ["idle", "permission"] : [when.event];
  const pass = (event: Event): RuleMatch | undefined => {
    const turn = event.kind === "mimo" && turns.get(event.session);
    if (!turn) return undefined;
    const isEnd = turn.note(event);
    if (!wanted.includes(event.event) || (event.event === "idle" && !isEnd)) return undefined;
    return isEnd && turn.answer ? { context: turn.answer } : {};
  };
  // A turn may be under way already.
  call.core.journal.all(["mimo"]).forEach(pass);
  return pass;
}

function plainFilter(call: RuleCall, { event: name }: When): (event: Event) => RuleMatch | undefined {
  let person = call.core.person.beside({ state: "idle" }).person;
  const namesOf = (event: Event): (string | undefined)[] => {
    if (event.kind === "window") return [event.op];
    if (event.kind === "announcement") return event.app === NOTIFYING_APP && !event.window ? [] : [event.source];
    if (event.kind !== "activity") return [event.kind];
    // Every activity event says where the person is, and only the first of them is the news.
    const hasMoved = event.person !== person;
    person = event.person;
    return [hasMoved ? person : event.state];
  };
  return (event) => (namesOf(event).some((each) => name === undefined || each === name) ? {} : undefined);
}

/** Emits why its events can't come, or undefined. Subscribing keeps up whatever it takes for them to come. */
function hindrances(call: RuleCall, when: When): Observable<string | undefined> {
  const { core, desktop, session } = call;
  if (when.kind === "mimo") {
    const places = placesFor(session.settings().mimo_descriptor);
    const each = sessionsOf(call, when).map((id) => core.mimo.keep({ places, session: id }));
    return combineLatest(each).pipe(map((problems) => problems.find(Boolean)));
  }
  if (when.kind === "activity") return of(undefined);
  const port = when.kind === "window" ? "windows" : "accessibility";
  const problem = (): string | undefined =>
    desktop.backend.helpers().find(({ ports, problem }) => problem && ports.includes(port))?.problem;
  const checks = timer(0, CHECK_MS, core.clock).pipe(map(problem));
  if (when.kind === "window") return checks;
  // An application's announcements are heard only while its window is mirrored.
  const watched = when.window === undefined ? undefined : new Watched(call, when.window, true);
  const keepMirrored = (): Subscription => {
    const hold = core.desktops.hold();
    hold.add(() => watched?.close());
    return hold;
  };
  const unheard = (): string | undefined => watched?.now().lost[0]?.why ?? problem();
  return using(keepMirrored, () => (watched ? merge(checks, desktop.watcher.lists$).pipe(map(unheard)) : checks));
}

export const fromEvents: Source = (call, when, keeping) => {
  const find = finderOf(when);
  const watches = when.kind === "mimo" ? `MiMo's ${sessionsOf(call, when).join(", ")}` : `${when.kind} events`;
  const matches = defer(() => {
    const pass = (when.kind === "mimo" ? mimoFilter : plainFilter)(call, when);
    const matchOf = (event: Event): RuleMatch[] => {
      const own = pass(event);
      if (!own || event.kind === "rule") return [];
      const match = event.kind === "announcement" ? event.text : eventLines(event).join(" ");
      const words = [match, own.context].join("\n");
      if ((when.text && !quotePhrase(words, when.text)) || (find && !find(words))) return [];
      const window = windowOf(event);
      return [{ ...(window && { window }), match, ...own, trigger: event }];
    };
    return call.core.journal.events$.pipe(
      filter(({ kind }) => kind === when.kind),
      filter(eventFilter(call, when.window)),
      concatMap(matchOf),
    );
  });
  return using(
    () => hindrances(call, when).subscribe((blind) => keeping.sight({ blind, watches })),
    () => matches,
  );
};
