import fc from "fast-check";
import { expect, it } from "vitest";
import { Counters } from "../../streams/counters.js";
import { Journal, RING_LIMITS } from "../../streams/journal.js";
import { KINDS } from "../../streams/model.js";
import { SEEDED } from "../support/marbles.js";

function open(limits = {}, epoch = "abc") {
  const clock = { time: 0, now: () => clock.time };
  const counters = new Counters();
  const journal = new Journal(epoch, clock, counters, { count: 3, bytes: 10_000, ageMs: 1000, ...limits });
  const start = journal.cursor;
  const add = (...kinds) => kinds.map((kind) => journal.append({ kind }));
  const read = (query = {}) => journal.read({ since: start, maxEvents: 100, ...query });
  return { journal, clock, counters, add, read };
}
const seqs = (events) => events.map(({ seq }) => seq);

it("lets no flood of one kind push out another", () => {
  const { add, read } = open();
  add("focus", "ui", "ui", "ui", "ui", "ui");
  expect(read()).toMatchObject({ lost: 2, more: false, reset: false });
  expect(seqs(read().events)).toEqual([1, 4, 5, 6]);
  expect(read({ kinds: ["focus"] }).lost).toBe(0);
});

it("keeps 2,000 events of a kind, for 30 minutes, in 4 MiB", () => {
  const { journal, clock, add, read } = open(RING_LIMITS);
  add(...Array(2000).fill("focus"));
  clock.time = 30 * 60_000 - 1;
  expect(read().lost).toBe(0);
  add("focus");
  expect(read().lost).toBe(1);
  clock.time += 2;
  expect(read().lost).toBe(2000);
  for (let count = 0; count < 4; count++) journal.append({ kind: "mimo", data: "x".repeat(2 ** 20 - 200) });
  expect(read().lost).toBe(2000);
  journal.append({ kind: "mimo", data: "x".repeat(800) });
  expect(read().lost).toBe(2001);
});

it("bounds a ring by age and by size, and counts what falls off", () => {
  const { journal, clock, counters, add, read } = open({ bytes: 300 });
  add("focus");
  clock.time = 1001;
  journal.append({ kind: "mimo", data: "x".repeat(300) });
  expect(read()).toMatchObject({ events: [], lost: 2 });
  expect(counters.read().focus).toEqual({ produced: 1, delivered: 0, dropped: { evicted: 1 } });
  expect(read({ since: read().cursor }).lost).toBe(0);
});

it("gives at least one event a page, and steps over what the filter refuses", () => {
  const { journal, add, read } = open();
  add("ui", "focus", "ui");
  expect(read({ maxBytes: 1 })).toMatchObject({ events: [{ seq: 1 }], more: true });
  expect(read({ accept: ({ seq }) => seq === 2, maxEvents: 1 })).toMatchObject({ more: false, cursor: journal.cursor });
});

it("says when a cursor is an earlier daemon's", () => {
  const earlier = open({}, "old");
  earlier.add("ui", "ui");
  const { add, read } = open();
  add("ui");
  expect(read({ since: earlier.journal.cursor })).toMatchObject({ reset: true, events: [{ seq: 1 }], lost: 0 });
});

it.each(["", "5", "abc", "abc.0.0", "abc.0.0.1.0.0", "abc.0.0.-1.0.0", "ABC.0.0.0.0.0", "abc.0.0.0.0.0\n"])(
  "refuses the cursor %j",
  (since) => expect(() => open().read({ since })).toThrow(expect.objectContaining({ code: "invalid" })),
);

it("gives the newest events that fit", () => {
  const { journal, add } = open();
  const [event] = add("ui", "focus", "ui", "ui");
  expect(seqs(journal.recent(KINDS, 3, 1000))).toEqual([2, 3, 4]);
  expect(seqs(journal.recent(["ui"], 3, 2 * JSON.stringify(event).length))).toEqual([3, 4]);
});

it("gives a reader each event once and in order, or counts it as lost", () => {
  const step = fc.oneof(fc.constantFrom(...KINDS), fc.record({ page: fc.nat(3) }), fc.record({ wait: fc.nat(700) }));
  const check = (steps, kinds) => {
    const { journal, clock, add, read } = open();
    let [since, lost, produced] = [journal.cursor, 0, 0];
    const got = [];
    const turn = (maxEvents) => {
      const page = read({ since, kinds, maxEvents });
      got.push(...seqs(page.events));
      lost += page.lost;
      since = page.cursor;
      return page.more;
    };
    for (const each of steps) {
      if (typeof each === "string") produced += Number(kinds.includes(add(each)[0].kind));
      else if ("wait" in each) clock.time += each.wait;
      else turn(each.page + 1);
    }
    while (turn(2));
    expect(got.length + lost).toBe(produced);
    expect(got).toEqual([...new Set(got)].sort((a, b) => a - b));
    expect(since).toBe(journal.cursor);
  };
  fc.assert(fc.property(fc.array(step, { maxLength: 80, size: "max" }), fc.subarray([...KINDS]), check), SEEDED);
});
