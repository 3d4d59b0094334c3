/** Limits that no real test desktop is large enough to reach. */
import { randomBytes } from "node:crypto";
import { expect, it, vi } from "vitest";
import { useMemoryStage } from "../../../support/memory/stage.js";

const stage = useMemoryStage({ tools: "autoit" });

/** Takes a screenshot of a screen of this size that is full of noise. */
async function shoot(width, height) {
  Object.assign(stage.desktop.screen, { width, height });
  const noise = async (rect) => ({ rect, data: randomBytes(width * height * 3) });
  const screen = vi.spyOn(stage.backend.capture, "screen").mockImplementation(noise);
  return { screen, ...(await stage.client.call("takeScreenshot", { target: "fullscreen" })) };
}

it("refuses more than 32 million pixels before it captures them", async () => {
  const { screen, text } = await shoot(8000, 4001);
  expect(text).toContain("32 million");
  expect(screen).not.toHaveBeenCalled();
});

it("sends a picture of just under 8 MiB as base64, and refuses one of more", async () => {
  const { image, text } = await shoot(2000, 1030);
  expect(text).toBe("");
  expect(image.data.toString("base64").length).toBeGreaterThan(7.8 * 2 ** 20);
  expect(await shoot(2000, 1060)).toMatchObject({ isError: true, text: expect.stringContaining("8 MiB") });
});
