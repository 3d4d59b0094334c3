import { TestScheduler } from "rxjs/testing";
import { expect, it } from "vitest";
import { paceProgress } from "../../../src/server/mcp/pacing.js";
import { Meter } from "../../../streams/counters.js";

it("sends the first message at once, the latest of a burst after it, and then a heartbeat", () => {
  const clock = new TestScheduler((a, b) => expect(a).toEqual(b));
  const meter = new Meter();
  clock.run(({ hot, expectObservable }) => {
    const paced = paceProgress(hot("-abc"), clock, meter);
    expectObservable(paced, "5s !").toBe("-a 249ms c 1999ms c 1999ms c");
  });
  expect(meter).toMatchObject({ produced: 3, delivered: 2, dropped: { conflated: 1 } });
});

it("beats for a call that says nothing", () => {
  const clock = new TestScheduler((a, b) => expect(a).toEqual(b));
  clock.run(({ hot, expectObservable }) => {
    expectObservable(paceProgress(hot("-"), clock, new Meter()), "3s !").toBe("2s w", { w: "Still working." });
  });
});
