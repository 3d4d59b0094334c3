import { NEVER, Subscription } from "rxjs";
import { expect, it, vi } from "vitest";
import { Desktops } from "../../../src/engine/desktops/desktops.js";
import { resources } from "../../../src/tools/core/resources.js";
import { NEVER_ABORTED } from "../../../streams/wait.js";

vi.mock("../../../adapters/isolated.js", () => ({
  startIsolated: async () => ({ backend: {}, ended: new Promise(() => {}), stop: async () => {} }),
}));

it("keeps every desktop mirrored for a subscriber, also one that opens later", async () => {
  const held = new Set<string>();
  const desktops = new Desktops({ backend: {}, log: console }, (backend, desktop = "main") => {
    const hold = () => held.add(desktop) && new Subscription(() => held.delete(desktop));
    return { desktop: { backend, watcher: { lists$: NEVER, mirrors: { hold } } } };
  });
  const open = () => desktops.create({ width: 640, height: 480 }, {}, NEVER_ABORTED);
  await open();
  const events = resources.find(({ name }) => name === "events");
  const subscription = events.updates({ desktops, journal: { events$: NEVER } }).subscribe();
  await open();
  expect([...held]).toEqual(["main", "d1", "d2"]);
  subscription.unsubscribe();
  await open();
  expect([...held]).toEqual([]);
});
