import fc from "fast-check";
import { map, tap } from "rxjs";
import { expect, it } from "vitest";
import { standingBefore, TimeTally } from "../../streams/time-spent.js";
import { marbles, SEEDED } from "../support/marbles.js";

const [editor, mail] = ["editor", "mail"].map((app) => ({ id: app, app }));
const BODIES = {
  e: { kind: "focus", window: editor },
  m: { kind: "focus", window: mail },
  i: { kind: "focus", window: { ...mail, desktop: "d1" } },
  x: { kind: "window", op: "closed", window: editor },
  a: { kind: "activity", state: "idle", person: "away" },
  l: { kind: "activity", state: "idle", person: "locked" },
  p: { kind: "activity", state: "idle", person: "present" },
};
const stamped = (body, time: number) => ({ ...body, at: new Date(time).toISOString() });

it("leaves out the time away, locked and without a window, and isolated desktops", () => {
  marbles(({ hot, expectObservable, clock, flush }) => {
    const tally = new TimeTally(2, {});
    const inEditor = hot("e---m-a--l---pe-i-x--", BODIES).pipe(
      tap((body) => tally.add(stamped(body, clock.now()))),
      map(() => `${tally.at(clock.now()).apps.find(({ app }) => app === "editor")?.ms ?? 0}`),
    );
    expectObservable(inEditor).toBe("0---2-2--2---22-4-6--");
    flush();
    const apps = [
      { app: "editor", ms: 6 },
      { app: "mail", ms: 3 },
    ];
    expect(tally.at(20)).toMatchObject({ apps, away_ms: 3, locked_ms: 4, unknown_ms: 2 });
  });
});

it("accounts for all of the time", () => {
  const events = fc.array(fc.tuple(fc.constantFrom(...Object.values(BODIES)), fc.nat(1000)));
  const check = (all, from) => {
    const tally = new TimeTally(from, {});
    for (const [body, time] of all) tally.add(stamped(body, time));
    const { apps, away_ms, locked_ms, unknown_ms } = tally.at(1000);
    expect(apps.reduce((sum, { ms }) => sum + ms, away_ms + locked_ms + unknown_ms)).toBe(1000 - from);
  };
  fc.assert(fc.property(events, fc.nat(1000), check), SEEDED);
});

it("takes the present for the past only where no event tells of a change", () => {
  const now = { window: mail, person: "away" };
  expect(standingBefore([BODIES.i], now)).toEqual(now);
  expect(standingBefore([BODIES.m, BODIES.a], now)).toEqual({ window: undefined, person: "present" });
});
