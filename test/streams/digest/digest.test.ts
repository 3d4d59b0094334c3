import fc from "fast-check";
import { filter, map, scan } from "rxjs";
import { describe, expect, it } from "vitest";
import { digest } from "../../../src/engine/news/digest.js";
import { timedLines } from "../../../src/engine/render/news.js";
import { NetChanges } from "../../../streams/digest/net-changes.js";
import { followSlots, isTick } from "../../../streams/digest/slots.js";
import { Told } from "../../../streams/digest/told.js";
import { diff } from "../../../streams/mirror/diff.js";
import { marbles, SEEDED } from "../../support/marbles.js";

const window = { id: "1", title: "App", app: "app", pid: 1, rect: { x: 0, y: 0, width: 9, height: 9 } };
const add = (ref, name, role = "text", parent?) => ({ op: "added", ref, role, name, parent, index: 0 });
const remove = (...args: Parameters<typeof add>) => ({ ...add(...args), op: "removed", index: undefined });
const rename = (ref, was, name, role = "text") => ({ op: "changed", ref, role, name, was: { name: was } });

/** Events a second apart. A list stands for a `ui` event. */
const story = (...bodies) =>
  bodies.map((body, at) => ({
    seq: at + 1,
    at: new Date(at * 1000).toISOString(),
    window,
    ...(Array.isArray(body) ? { kind: "ui", changes: body } : body),
  }));

function read(events, { from = 0, told = undefined } = {}) {
  const sum = digest(events.slice(from), { earlier: events.slice(0, from), told, jobs: false });
  return timedLines([...sum.events, ...sum.flashed], "1").map((line) => line.replace(/^\d\d:\d\d:\d\d /, ""));
}

describe("the net change", () => {
  const element = fc.record({
    name: fc.constantFrom("a", "b"),
    value: fc.constantFrom("x", "y"),
    states: fc.subarray(["checked", "selected"]),
  });
  const viewOf = (elements) => ({
    children: elements.map((each, at) => ({ ref: `e${at}`, role: "slider", children: [], ...each })),
  });
  const views = fc.array(fc.array(element, { minLength: 3, maxLength: 3 }).map(viewOf), { minLength: 2, maxLength: 6 });
  const between = (a, b) => diff(a, b).map(({ change }) => change);
  const sum = (all) => {
    const net = new NetChanges();
    for (let at = 1; at < all.length; at++) net.add({ changes: between(all[at - 1], all[at]) });
    return net;
  };
  const changesOf = (net) =>
    net
      .list()
      .map(({ change }) => change)
      .sort((a, b) => a.ref.localeCompare(b.ref));

  it("of any steps is the diff between their ends", () => {
    const check = (all) => void expect(changesOf(sum(all))).toEqual(between(all[0], all.at(-1)));
    fc.assert(fc.property(views, check), SEEDED);
  });

  it("less what was told has no name or value that the told steps changed, and all the others", () => {
    const check = (first, rest) => {
      const net = sum(first);
      const [start, middle, end] = [first[0], first.at(-1), rest.at(-1)].map(({ children }) => children);
      net.subtract(sum([first.at(-1), ...rest]));
      for (const key of ["name", "value"]) {
        const untold = start.filter((each, at) => each[key] !== middle[at][key] && middle[at][key] === end[at][key]);
        const listed = changesOf(net).filter(({ was }) => was[key]);
        expect(listed.map(({ ref }) => ref)).toEqual(untold.map(({ ref }) => ref));
      }
    };
    fc.assert(fc.property(views, views, check), SEEDED);
  });

  it("has what came with its latest name, and what went with the name that was known", () => {
    const events = story(
      [add("e1", "Draft"), rename("e2", "Old", "Older")],
      [rename("e1", "Draft", "Final")],
      [remove("e2", "Older")],
    );
    expect(read(events)).toEqual(['+ e1 text "Final"', '- e2 text "Old"', 'flashed "Older" for 2.0s']);
  });

  it("has a hint that changed, unless that is back", () => {
    const mark = (was, hint) => [{ op: "changed", ref: "e1", role: "image", name: "", hint, was: { hint: was } }];
    expect(read(story(mark("star", "starred")))).toEqual(["~ e1 image ~starred (was ~star)"]);
    expect(read(story(mark("star", "starred"), mark("starred", "star")))).toEqual([]);
  });

  it("tells a change back from what an action reported", () => {
    const told = new Told();
    const events = story([rename("e1", "Off", "On")], [rename("e1", "On", "Off")]);
    told.noteAnswer([{ desktop: undefined, from: 0, to: 1 }], 1);
    told.note(events.slice(0, 1), 1);
    expect(read(events, { told })).toEqual(['~ e1 text "Off" (was "On")']);
  });

  it("has a window that opened and closed as one line, and its closing if the reader has acted on it", () => {
    const events = story({ kind: "window", op: "opened" }, [add("e1", "Copying files")], {
      kind: "window",
      op: "closed",
    });
    expect(read(events)).toEqual(['opened and closed window 1 "App" app after 2.0s: "Copying files"']);
    const told = new Told();
    told.note([], 2, ["1"]);
    expect(read(events, { told })).toEqual(['closed window 1 "App" app']);
  });

  it("has the last focus unless that is back, and of activity only pauses and the person", () => {
    const focus = (ref) => ({ kind: "focus", element: { ref, role: "button", name: "" } });
    const job = (state, person = "present") => ({ kind: "activity", state, person });
    expect(read(story(focus("e1"), focus("e2"), focus("e3")), { from: 1 })).toEqual(["focus e3 button"]);
    expect(read(story(focus("e1"), focus("e2"), focus("e1")), { from: 1 })).toEqual([]);
    expect(read(story(job("running"), job("done"), job("idle"), job("idle", "away"), job("paused", "away")))).toEqual([
      "activity idle (person away)",
      "activity paused (person away)",
    ]);
  });
});

describe("ticks", () => {
  const counting = (count, make) => Array.from({ length: count }, (_, at) => make(at));

  it("begin with the fourth new number, and end with new words or a long pause", () => {
    marbles(({ hot, expectObservable, clock }) => {
      const names = { a: "1 %", b: "2 %", c: "3 %", d: "4 %", e: "Done" };
      const ticking = hot("abcda 11s bcdae", names).pipe(
        scan((events, name) => {
          const changes = [rename("e1", events.at(-1)?.changes[0].name ?? "0 %", name)];
          return [...events, { kind: "ui", at: new Date(clock.now()).toISOString(), changes }];
        }, []),
        filter((events) => isTick(followSlots(events).get("e1"))),
        map(() => "t"),
      );
      expectObservable(ticking).toBe("---tt 11s ---t-");
    });
  });

  it("are one line, also where each is a new element, and hide neither news nor a toast beside them", () => {
    const ticks = counting(9, (at) => [
      remove(`c${at}`, `12:0${at}`),
      add(`c${at + 1}`, `12:0${at + 1}`),
      rename("p", `$${at}`, `$${at + 1}`, "cell"),
    ]);
    ticks[2].push(add("t", "Order failed"), add("k", "Kept", "heading"));
    ticks[4].unshift(remove("t", "Order failed"));
    expect(read(story(...ticks))).toEqual([
      '+ k heading "Kept"',
      'ticking (18 changes): c9 text "12:09", p cell "$9"',
      'flashed "Order failed" for 2.0s',
    ]);
  });

  it("of a live region or a title give the latest", () => {
    expect(read(story(...counting(5, (at) => ({ kind: "announcement", text: `${at} left` }))))).toEqual([
      'ticking (5 changes): announced "4 left"',
    ]);
    const titled = (at) => ({ kind: "window", op: "changed", window: { ...window, title: `${at} %` } });
    expect(read(story(...counting(5, titled)))).toEqual(['ticking (5 changes): changed window 1 "4 %" app @0,0 9x9']);
  });
});

describe("a flash", () => {
  const passing = (...elements) =>
    story(
      elements,
      elements.map((each) => ({ ...each, op: "removed" })),
    );

  it.each([
    ["Deleted 3 mails", passing(add("a", "Deleted"), add("b", "3 mails"), add("c", "Undo", "button"))],
    ["Sent", passing(add("a", "", "list"), add("b", "Sent", "listitem", "a"))],
    ["Disk full", story([rename("a", "Ready", "Disk full")], [rename("a", "Disk full", "Ready")])],
    ["Copied", story([rename("a", "Copy", "Copied", "button")], [rename("a", "Copied", "Copy", "button")])],
  ])("says %s", (text, events) => expect(read(events)).toEqual([`flashed "${text}" for 1.0s`]));

  it("is told for each toast of a queue", () => {
    const events = story([add("a", "First")], [remove("a", "First"), add("b", "Second")], [remove("b", "Second")]);
    expect(read(events)).toEqual(['flashed "First" for 1.0s', 'flashed "Second" for 1.0s']);
  });

  it.each(
    Object.entries({
      spinner: passing(add("a", "", "progressbar"), add("b", "Working")),
      "window's own title": passing(add("a", window.title)),
      "spinner in words": passing(add("a", "Loading results…")),
      "spinner in signs": passing(add("a", "⠋")),
      tooltip: passing(add("a", "", "tooltip"), add("b", "Bold", "text", "a")),
      menu: passing(add("a", "Recent"), add("b", "Open", "menuitem")),
      "row that scrolls by": passing(add("a", "Ann", "listitem", "list")),
      "button under the pointer": passing(add("a", "Delete", "button")),
      "number that comes back": story([rename("a", "1 item", "2 item")], [rename("a", "2 item", "1 item")]),
      "text that stays long": story([add("a", "Welcome")], ...Array(25).fill([]), [remove("a", "Welcome")]),
    }),
  )("is no %s", (_, events) => expect(read(events)).toEqual([]));

  it("is left to the live region that said it", () => {
    const events = story([add("a", "Saved")], { kind: "announcement", text: "Saved" }, [remove("a", "Saved")]);
    expect(read(events)).toEqual(['announced "Saved"']);
  });
});
