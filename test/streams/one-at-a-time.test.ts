import { expect, it, vi } from "vitest";
import { collect } from "../../adapters/helper/memory.js";
import { OneAtATime } from "../../streams/one-at-a-time.js";

it("keeps no result", async () => {
  const queue = new OneAtATime();
  const result = await queue.run(() => ({})).then((value) => new WeakRef(value));
  await vi.waitFor(() => {
    collect();
    expect(result.deref() === undefined).toBe(true);
  }, 20_000);
  expect(await queue.run(() => "still in use")).toBe("still in use");
});
