/** The badge, Escape and the person's presence. These need an X server, to see the screen and to play the person. */
import { beforeEach, describe, expect, it, onTestFinished } from "vitest";
import { BADGE_COLOURS } from "../../../../streams/badge.js";
import { cursorNow, ok, watchUntil } from "../../../support/results.js";
import { colourOnScreen } from "../../../support/screen.js";
import { desktopOf, pixelsOf, type Scene } from "./scene.js";

const CANVAS = 0x2060c0;

export function describePerson(scene: Scene) {
  describe("the person", () => {
    const { attempt, must, observe, element } = desktopOf(scene);
    const core = async (tool: string, args = {}) => (await ok(scene.stage.client, tool, args)).data;
    const state = () => scene.app.state();
    const presses = async () => (await state()).pointer.filter(({ type }) => type !== "move").map(({ type }) => type);
    const person = async () => (await core("status")).activity.person;
    const corner = async () => ({ x: (await core("status")).monitors[0].rect.width - 15, y: 15 });
    /** The state that the screen's top right corner shows. */
    const badge = async () => {
      const colour = await colourOnScreen(scene.display(), await corner());
      return Object.entries(BADGE_COLOURS).find(([, own]) => own === colour)?.[0];
    };
    /** Resolves once its button is down. */
    const startDrag = async (desktop = { attempt, element }, [across, down] = [150, 90]) => {
      const { at, x, y } = await desktop.element("Canvas");
      const way = { from_x: x + 10, from_y: y + 10, to_x: x + across, to_y: y + down, duration_ms: 10_000 };
      const ended = desktop.attempt("drag", { ...at, ...way, modifiers: ["shift"] });
      await expect.poll(presses).toEqual(["down"]);
      return { ended };
    };
    beforeEach(() => scene.app.send("reset").then(() => {}));

    it("sees a badge that takes no focus and is in no list, and cancels a drag with Escape", async () => {
      await observe();
      const before = await core("windows");
      const since = await cursorNow(scene.stage.client);
      const { ended } = await startDrag();
      await expect.poll(badge).toBe("running");
      expect(await core("windows")).toEqual(before);

      await scene.xdotool("key", "Escape");
      const error = expect.stringContaining("Escape");
      expect(await ended).toMatchObject({ status: "operation_failed", code: "cancelled", delivered: "yes", error });
      await expect.poll(badge).toBe("error");
      await expect.poll(presses).toEqual(["down", "up"]);
      await expect.poll(async () => (await state()).keys).toMatchObject([{ key: expect.stringMatching(/^Esc/) }]);
      expect((await core("watch", { since, kinds: ["window"] })).events).toEqual([]);
      expect((await core("status")).active_window.title).toBe("Fixture");
      await expect.poll(badge).toBeUndefined();
    });

    it("sees none for a connection with MIMO_DESKTOP_OVERLAY=0", async () => {
      const quiet = await scene.stage.product.connect({ env: { MIMO_DESKTOP_OVERLAY: "0" } });
      onTestFinished(() => quiet.close());
      await observe();
      await expect.poll(badge).toBeUndefined();
      const { ended } = await startDrag(desktopOf(scene, () => quiet));
      expect(await badge()).toBeUndefined();
      await scene.xdotool("key", "Escape");
      await ended;
      expect(await badge()).toBeUndefined();
    });

    it("clicks through the badge, and pictures what lies under it", async () => {
      const { row, seen } = await element("Canvas");
      const { x, y } = await corner();
      const { rect } = (await core("status")).active_window;
      const move = (to: object) => core("windows", { action: "move", window: `${seen.window.hwnd}`, ...to });
      onTestFinished(() => move(rect).then(() => {}));
      await move({ x: rect.x + x - 60 - row.rect[0], y: rect.y + y - 5 - row.rect[1] });
      await core("click", { x, y, window: "Fixture" });
      await expect.poll(badge).toBe("done");
      await scene.xdotool("mousemove", x, y, "click", 1);
      await expect.poll(presses).toEqual(["down", "up", "down", "up"]);

      await scene.app.send("reset");
      const { ended } = await startDrag(undefined, [50, 90]);
      await expect.poll(badge).toBe("running");
      for (const framing of [{ screen: true }, { region: [x - 5, y - 5, 10, 10] }, { window: "Fixture" }]) {
        const { image, text } = await ok(scene.stage.client, "shot", { ...framing, format: "png", max_width: 8192 });
        const { region } = JSON.parse(text);
        // Wine gives black for any covered part of a window.
        const under = framing.window && "rig" in scene.stage ? 0 : CANVAS;
        expect((await pixelsOf(image.data)).at(x - region.x, y - region.y), text).toBe(under);
      }
      await expect.poll(badge).toBe("running");
      await scene.xdotool("key", "Escape");
      await ended;
    });

    it("cancels long typing with Escape", async () => {
      const text = "xy".repeat(2000);
      const typing = scene.stage.client.call("type", { window: "Fixture", target: "Name", text, method: "unicode" });
      await expect.poll(async () => (await state()).name.length).toBeGreaterThan(0);
      await scene.xdotool("key", "Escape");
      expect((await typing).error).toMatchObject({ code: "cancelled", message: expect.stringContaining("were typed") });
      // The keys that were on their way have arrived once this one has.
      await core("press", { window: "Fixture", keys: "z" });
      await expect.poll(async () => (await state()).name).toMatch(/z$/);
      expect((await state()).name.length).toBeLessThan(text.length);
    });

    it("is away while only we act, our Escape included, and present at a key or a move of the mouse", async () => {
      const { at, x, y } = await element("Canvas");
      await expect.poll(person).toBe("away");
      const since = await cursorNow(scene.stage.client);
      await must("click", { ...at, x: x + 5, y: y + 5 });
      await core("press", { window: "Fixture", keys: "Escape a Escape b" });
      await expect.poll(async () => (await state()).keys).toHaveLength(4);
      const { events } = await core("watch", { since, kinds: ["activity"] });
      expect(new Set(events.map((event) => event.person))).toEqual(new Set(["away"]));

      for (const input of [
        ["key", "q"],
        ["mousemove_relative", 3, 3],
      ]) {
        const cursor = await cursorNow(scene.stage.client);
        await scene.xdotool(...input);
        const seen = await watchUntil(scene.stage.client, cursor, ({ length }) => length >= 2, { kinds: ["activity"] });
        const stamp = { seq: expect.any(Number), at: expect.any(String), kind: "activity", state: "idle" };
        expect(seen).toEqual(["present", "away"].map((person) => ({ ...stamp, person })));
      }
    });

    it("holds a modifier, so nothing is sent", async () => {
      const { at, x, y } = await element("Canvas");
      await scene.xdotool("keydown", "Control_R");
      onTestFinished(() => scene.xdotool("keyup", "Control_R").then(() => {}));
      await expect.poll(person).toBe("present");
      const refusal = await attempt("click", { ...at, x, y });
      expect(refusal).toMatchObject({ status: "invalid_state_or_argument", held: ["Control"], delivered: "no" });
      expect(await presses()).toEqual([]);
    });

    it("opens a window in mid-drag, which ends the drag, and the badge asks for the window", async () => {
      const { ended } = await startDrag();
      const late = await scene.openDrop("Late", 820, 400);
      onTestFinished(() => late.stop());
      expect(await ended).toMatchObject({ status: "waiting_for_focus", delivered: "yes" });
      await expect.poll(badge).toBe("waiting_for_focus");
    });
  });
}
