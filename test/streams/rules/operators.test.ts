import fc from "fast-check";
import { from, map } from "rxjs";
import { TestScheduler } from "rxjs/testing";
import { describe, expect, it, vi } from "vitest";
import { edges } from "../../../streams/rules/edges.js";
import { lastingBlindness, paced } from "../../../streams/rules/pacing.js";
import { SEEDED } from "../../support/marbles.js";

const marbles = () => new TestScheduler((actual, wanted) => expect(actual).toEqual(wanted));
const look = (keys: string, unsure: string[] = []) => ({
  instances: [...keys].map((key) => ({ place: key === key.toLowerCase() ? "left" : "right", key, times: 1 })),
  unsure,
});

describe("edges", () => {
  const looks = { 0: look(""), a: look("a"), b: look("ba"), c: look("abcd"), R: look("R"), u: look("", ["left"]) };
  const named = (start?: object) => (source) =>
    source.pipe(
      edges(start, () => {}),
      map(({ instance, more }) => (more ? `${more}` : instance.key)),
    );

  it.each([
    ["only counts at its first look", "a-a-0-a", "------a"],
    ["names the instance that is new", "0-a-b-b", "--a-b--"],
    ["counts those that come together", "0-a-c", "--a-2"],
    ["counts each place for itself", "a-R-a", "--R-a"],
    ["believes no loss where it is unsure", "0-a-u-a", "--a----"],
  ])("%s", (_, input, output) =>
    marbles().run(({ hot, expectObservable }) => expectObservable(named()(hot(input, looks))).toBe(output)),
  );

  it("goes on from a tally, and passes on a failure", () =>
    marbles().run(({ hot, expectObservable }) => {
      expectObservable(named({ left: 1 })(hot("a-b-#", looks))).toBe("--b-#");
      expectObservable(named({})(hot("a|", looks))).toBe("a|");
    }));

  it("gives the same edges wherever it is stopped and started from what it kept", () => {
    const same = (series: string[], cut: number) => {
      let kept = {};
      const count = (part: string[], start: object) => {
        let total = 0;
        from(part.map((each) => looks[each]))
          .pipe(edges(start, (tally) => (kept = tally)))
          .subscribe(({ more }) => (total += 1 + more));
        return total;
      };
      const whole = count(series, {});
      kept = {};
      expect(count(series.slice(0, cut), {}) + count(series.slice(cut), kept)).toBe(whole);
    };
    fc.assert(fc.property(fc.array(fc.constantFrom(...Object.keys(looks))), fc.nat(10), same), SEEDED);
  });
});

it("paces by a cool-down and a rate, and counts each drop", () => {
  const [clock, onDrop] = [marbles(), vi.fn()];
  clock.run(({ hot, expectObservable }) => {
    const input = hot("ab-c--d 60s e");
    expectObservable(input.pipe(paced({ clock, cooldownMs: 3, perMinute: 2, onDrop }))).toBe("a--c--- 60s e");
  });
  expect(onDrop.mock.calls).toEqual([["cooldown"], ["runaway"]]);
});

it("tells of blindness that lasts, and of its end", () => {
  const clock = marbles();
  clock.run(({ hot, expectObservable, expectSubscriptions }) => {
    const values = { s: undefined, b: "hangs", c: "still hangs" };
    const input = hot("sb-s-b-c---s-s-b--", values);
    const life = "     ^----------------!";
    expectObservable(input.pipe(lastingBlindness(4, clock)), life).toBe("---------b-s", values);
    expectSubscriptions(input.subscriptions).toBe(life);
  });
});
