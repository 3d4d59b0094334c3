import { Subject } from "rxjs";
import { expect, it, onTestFinished, vi } from "vitest";
import { LiveList } from "../../adapters/live-list.js";

/** `known` is what the daemon would hold: the last list, by whichever way it came. */
async function start() {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const desktop = { active: "a", readingMs: 0, known: "" };
  const read = () => {
    const list = { windows: [], active: desktop.active };
    return new Promise((resolve) => setTimeout(resolve, desktop.readingMs, list));
  };
  const keep = ({ active }) => Object.assign(desktop, { known: active });
  const changes = new Subject();
  const live = new LiveList(read, changes, { warn: vi.fn() });
  live.list$.subscribe(keep);
  await vi.runAllTimersAsync();
  return { desktop, changes, ask: () => live.list().then(keep) };
}

it("lets no slow answer come after a newer list", async () => {
  const { desktop, changes, ask } = await start();
  desktop.readingMs = 100;
  void ask();
  await vi.advanceTimersByTimeAsync(1);
  Object.assign(desktop, { active: "b", readingMs: 0 });
  changes.next();
  await vi.runAllTimersAsync();
  expect(desktop.known).toBe("b");
});

it("tells of the return from a state that only a request saw", async () => {
  const { desktop, changes, ask } = await start();
  desktop.active = "b";
  void ask();
  await vi.runAllTimersAsync();
  expect(desktop.known).toBe("b");
  desktop.active = "a";
  changes.next();
  await vi.runAllTimersAsync();
  expect(desktop.known).toBe("a");
});
