import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { CallQueue } from "../../../adapters/atspi/queue.js";
import { APP_DEADLINE_MS } from "../../../streams/ports.js";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function application() {
  const unanswered: ((value: string) => void)[] = [];
  const send = (answered: (value: string) => void) => void unanswered.push(answered);
  const queue = new CallQueue(send);
  return { unanswered, call: () => queue.run(send).catch((error) => error.code) };
}

it("waits for as long as answers keep coming, and then keeps no timer", async () => {
  const { unanswered, call } = application();
  const calls = Array.from({ length: 1000 }, call);
  while (unanswered.length > 0) {
    expect(unanswered.length).toBeLessThanOrEqual(512);
    await vi.advanceTimersByTimeAsync(APP_DEADLINE_MS - 10);
    unanswered.shift()?.("ok");
  }
  expect(new Set(await Promise.all(calls))).toEqual(new Set(["ok"]));
  expect(vi.getTimerCount()).toBe(0);
});

it("sends a silent application one probe and nothing more, until it answers", async () => {
  const { unanswered, call } = application();
  for (let round = 0; round < 20; round++) {
    const result = call();
    await vi.advanceTimersByTimeAsync(APP_DEADLINE_MS + 10);
    expect(await result).toBe("unresponsive");
  }
  expect([unanswered.length, vi.getTimerCount()]).toEqual([2, 0]);
  const result = call();
  unanswered[1]?.("probe");
  unanswered[2]?.("ok");
  expect(await result).toBe("ok");
});
