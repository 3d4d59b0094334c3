/** Limits that no test desktop is large enough to reach. */
import { randomBytes } from "node:crypto";
import { Subscription } from "rxjs";
import { expect, it, vi } from "vitest";
import { takeScreenshot } from "../../../../src/tools/compat/autoit/screenshot.js";
import { toResult } from "../../../../src/tools/kit/result.js";

function shoot(width, height) {
  const rect = { x: 0, y: 0, width, height };
  const list = { windows: [] };
  const screen = vi.fn(async () => ({ rect, data: randomBytes(width * height * 3) }));
  const desktop = {
    watcher: { list, relist: async () => list },
    backend: { windows: { monitors: async () => [{ rect }], accessories: async () => [] }, capture: { screen } },
  };
  const core = { desktops: { hold: () => new Subscription() } };
  return { screen, reply: takeScreenshot.run({ target: "fullscreen" }, { core, desktop }) };
}

it("refuses more than 32 million pixels before it captures them", async () => {
  const { screen, reply } = shoot(8000, 4001);
  await expect(reply).rejects.toThrow("32 million");
  expect(screen).not.toHaveBeenCalled();
});

it("sends a picture of just under 8 MiB as base64, and refuses one of more", async () => {
  const { content } = toResult(await shoot(2000, 1030).reply, false);
  expect(content).toHaveLength(1);
  expect(content[0].data.length).toBeGreaterThan(7.8 * 2 ** 20);
  await expect(shoot(2000, 1060).reply).rejects.toThrow("8 MiB");
});
