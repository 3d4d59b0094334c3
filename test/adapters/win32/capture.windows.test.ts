import { describe, expect, it } from "vitest";
import { CANVAS, colourAt, go, PRIVATE_DESKTOP, useScene } from "./scene.js";

const BLUE = "#2060c0";

describe("at 100 %", () => {
  const scene = useScene();
  const shoot = () => scene.capture.window(scene.window.id, go);
  const corner = () => scene.inClient(CANVAS.x, CANVAS.y);
  const painted = () => expect.poll(async () => colourAt(await shoot(), corner())).toBe(BLUE);

  it("captures a window and a region, to the pixel", async () => {
    await painted();
    const region = { ...scene.inClient(CANVAS.x - 1, CANVAS.y - 1), width: 3, height: 2 };
    await expect.poll(async () => colourAt(await scene.capture.screen(region, go), corner())).toBe(BLUE);
    const [window, part] = [await shoot(), await scene.capture.screen(region, go)];
    expect([window.rect, part.rect]).toEqual([scene.window.rect, region]);
    for (const bitmap of [window, part]) {
      expect(bitmap.data).toHaveLength(bitmap.rect.width * bitmap.rect.height * 3);
      expect(colourAt(bitmap, scene.inClient(CANVAS.x - 1, CANVAS.y))).not.toBe(BLUE);
      expect(colourAt(bitmap, scene.inClient(CANVAS.x, CANVAS.y - 1))).not.toBe(BLUE);
    }
  });

  it("never gives what lies over a window, nor a blank picture", async () => {
    await painted();
    await (await scene.start("neighbour")).send("window 8 Cover");
    const cover = await scene.shown("Cover");
    // Wine can't have another process's window drawn.
    if (scene.rig.wine)
      await expect(shoot()).rejects.toMatchObject({ code: "covered", message: expect.stringContaining("Cover") });
    else expect(colourAt(await shoot(), cover.rect)).toBe(BLUE);
    await expect(scene.capture.window(cover.id, go)).rejects.toMatchObject({ code: "unsupported" });
  });

  it("captures a hung window, however often it is asked", async () => {
    await painted();
    await scene.fixture.send("hang 60000");
    const shots = await Promise.all(Array.from({ length: 20 }, shoot));
    expect(new Set(shots.map((shot) => colourAt(shot, corner())))).toEqual(new Set([BLUE]));
  });

  it("refuses a minimized window, one that is gone, and an impossible size", async () => {
    await scene.windows.setState(scene.window.id, "minimized", go);
    await expect.poll(() => scene.find(scene.window.title)).toMatchObject({ minimized: true });
    await expect(shoot()).rejects.toMatchObject({ code: "covered" });
    await scene.fixture.stop();
    await expect.poll(() => shoot().catch(({ code }) => code)).toBe("stale");
    for (const width of [0, 100_000]) {
      await expect(scene.capture.screen({ x: 0, y: 0, width, height: 100_000 }, go)).rejects.toMatchObject({
        code: "invalid",
      });
    }
  });
});

if (PRIVATE_DESKTOP) {
  describe("at 150 %, with a program that knows nothing of it", () => {
    const scene = useScene({ dpi: 144 });

    it("agrees with the pointer on where the canvas ends", async () => {
      expect(await scene.windows.monitors(go)).toMatchObject([{ scale: 1.5, rect: { width: 1920 } }]);
      expect(scene.window.rect).toMatchObject({ width: 1080, height: 720 });
      const [right, bottom] = [(CANVAS.x + CANVAS.width) * 1.5, (CANVAS.y + CANVAS.height) * 1.5];
      for (const shoot of [
        () => scene.capture.window(scene.window.id, go),
        () => scene.capture.screen(scene.window.rect, go),
      ]) {
        await expect.poll(async () => colourAt(await shoot(), scene.inClient(right - 4, bottom - 4))).toBe(BLUE);
        expect(colourAt(await shoot(), scene.inClient(right + 4, bottom - 4))).not.toBe(BLUE);
      }
      await scene.click(right - 3, bottom - 3);
      const near = (value: number) => expect.toSatisfy((seen: number) => Math.abs(seen - value) <= 1);
      await expect
        .poll(async () => (await scene.fixture.state()).pointer.find(({ type }) => type === "up"))
        .toMatchObject({ x: near(CANVAS.width - 2), y: near(CANVAS.height - 2) });
    });
  });
}
