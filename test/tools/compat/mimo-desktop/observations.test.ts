import { expect, it } from "vitest";
import { strokesMs } from "../../../../src/engine/actions/drag.js";
import { Observations } from "../../../../src/tools/compat/mimo-desktop/observations.js";

const of = (id) => ({ window: { id: `${id}` }, at: 0 });
const usable = (store, ids) =>
  ids.map((id) => {
    try {
      return Boolean(store.take(id, 0));
    } catch {
      return false;
    }
  });

it("an observation lasts 60 s, and for one use", () => {
  const store = new Observations();
  expect(() => store.take(store.add(of(1), false), 60_001)).toThrow("expired");
  const id = store.add(of(1), false);
  expect(store.take(id, 60_000).window.id).toBe("1");
  expect(usable(store, [id])).toEqual([false]);
});

it("a new one ends the others, or with retain_previous that of its own window and all but the last 8", () => {
  const store = new Observations();
  expect(usable(store, [store.add(of(1), false), store.add(of(2), false)])).toEqual([false, true]);
  expect(
    usable(
      store,
      [1, 2, 1].map((id) => store.add(of(id), true)),
    ),
  ).toEqual([false, true, true]);
  const nine = Array.from({ length: 9 }, (_, id) => store.add(of(id), true));
  expect(usable(store, nine)).toEqual([false, ...Array(8).fill(true)]);
});

it("the longest drawing gets the time that it asks for, and one of too many moves is refused", () => {
  const line = (length) => [0, length].map((x) => ({ x, y: 0 }));
  const strokes = { paths: Array(32).fill(line(100)), stepPx: 1, durationMs: 8000, gapMs: 1000 };
  expect(strokesMs(strokes)).toBeGreaterThan(32 * 9000);
  expect(() => strokesMs({ ...strokes, paths: Array(32).fill(line(2000)) })).toThrow("64000 moves");
});
