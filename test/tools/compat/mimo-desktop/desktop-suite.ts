/** Each `desktop_*` tool against real windows. */
import { beforeEach, describe, expect, it, onTestFinished } from "vitest";
import { ok } from "../../../support/results.js";
import { desktopOf, pixelsOf, type Scene } from "./scene.js";

const DELIVERED = { outcome: "input_delivered", verification: "not_performed", observe_again: true };
const REFUSED = {
  ok: false,
  status: "invalid_state_or_argument",
  observation_invalidated: true,
  retry_automatically: false,
};

export function describeDesktop(scene: Scene) {
  describe("the desktop tools", () => {
    const { attempt, must, find, observe, element } = desktopOf(scene);
    const state = () => scene.app.state();
    const presses = async () => (await state()).pointer.filter(({ type }) => type !== "move");
    const openDrop = async (title: string, x: number, y: number) => {
      const program = await scene.openDrop(title, x, y);
      const window = await find(title);
      onTestFinished(async () => {
        await program.stop();
        await must("wait_for", { condition: "window_gone", hwnd: window.hwnd });
      });
      return { ...program, window };
    };
    beforeEach(() => scene.app.send("reset").then(() => {}));

    it("list windows, and observe one unscaled", async () => {
      const window = await find("FIXTURE");
      const filters = { title_contains: "xtur", path_contains: window.path.slice(-6).toUpperCase(), pid: window.pid };
      expect(await must("list_windows", filters)).toMatchObject({ windows: [window], filters });
      const none = await must("list_windows", { pid: 2 ** 31 });
      expect(none.windows).toEqual([]);
      expect(none.total_visible).toBeGreaterThan(0);

      const { x, y, seen } = await element("Canvas");
      const picture = await pixelsOf(seen.png);
      const { width, height } = window.client;
      expect(seen).toMatchObject({ window, width, height, expires_in_seconds: 60, limits: { nodes: 200, depth: 8 } });
      expect(picture).toMatchObject({ width, height });
      expect([picture.at(x, y), picture.at(x - 1, y), picture.at(x, y - 1)].map((each) => each === 0x2060c0)).toEqual([
        true,
        false,
        false,
      ]);
      expect(seen.elements[0]).toMatchObject({ element_index: 0, control_type: "Window", depth: 0 });
      const depths = seen.elements.map(({ depth }) => depth);
      expect(depths).toEqual(depths.toSorted());
      const fields = seen.elements.filter(({ control_type }) => control_type === "Edit").map(({ name }) => name);
      expect(fields.sort()).toEqual(["Name", "Notes"]);
    });

    it("click a pixel, once for each observation", async () => {
      const { at, x, y } = await element("Canvas");
      const click = { observation_id: at.observation_id, x: x + 30, y: y + 20, button: "right" };
      expect(await must("click", click)).toMatchObject(DELIVERED);
      expect(await attempt("click", click)).toMatchObject(REFUSED);
      expect(await presses()).toMatchObject(["down", "up"].map((type) => ({ type, button: 3, x: 30, y: 20 })));
    });

    it("click and verify elements, unless they have changed", async () => {
      expect(await must("click_element", (await element("Count")).at)).toMatchObject({
        ...DELIVERED,
        click_point: expect.stringMatching(/^(provider|rectangle_center)$/),
      });
      await expect.poll(async () => (await state()).count).toBe(1);
      const verify = async (expected_name: string) =>
        must("verify_element", { ...(await element("Counted 1")).at, expected_name });
      expect(await verify("Counted 1")).toMatchObject({ matched: true });
      expect(await verify("counted 1")).toMatchObject({ matched: false, actual_name: "Counted 1" });

      expect(await attempt("click_element", (await element("Locked")).at)).toMatchObject({
        ...REFUSED,
        code: "disabled",
      });
      await scene.app.send("add a Keep");
      const { at } = await element("Keep");
      await scene.app.send("rename a Delete");
      expect(await attempt("click_element", at)).toMatchObject({ ...REFUSED, code: "stale" });
      expect(await attempt("click_element", { observation_id: await observe(), element_index: 0 })).toMatchObject(
        REFUSED,
      );
      expect((await state()).clicked).toEqual([]);
    });

    it("type, paste, press keys, and verify the text without giving it", async () => {
      await must("click_element", (await element("Name")).at);
      const typed = await must("type_text", { observation_id: await observe(), text: "añ日😀" });
      expect(typed).toMatchObject({ ...DELIVERED, characters: 4, method: "unicode" });
      const pasted = await must("paste_text", { observation_id: await observe(), text: " Привет" });
      expect(pasted).toMatchObject({ ...DELIVERED, clipboard_replaced: true });
      expect((await ok(scene.stage.client, "clipboard")).data.text).toBe(" Привет");
      await must("press_key", { observation_id: await observe(), key: "shift + A" });
      await expect.poll(async () => (await state()).name).toBe("añ日😀 ПриветA");

      const verify = async (name: string, expected_text: string) =>
        must("verify_text", { ...(await element(name)).at, expected_text });
      expect(await verify("Name", "añ日😀 ПриветA")).toMatchObject({
        outcome: "verified",
        matched: true,
        actual_length: 12,
      });
      const mismatch = await verify("Name", "añ");
      expect(mismatch).toMatchObject({ outcome: "mismatch", verification: "mismatch", matched: false });
      expect(JSON.stringify(mismatch)).not.toContain("Привет");
      expect(await verify("Canvas", "")).toMatchObject({ outcome: "unavailable", matched: null });
      for (const [tool, args] of [
        ["type_text", { text: "a\nb" }],
        ["press_key", { key: "a b" }],
      ] as const) {
        expect(await attempt(tool, { observation_id: await observe(), ...args })).toMatchObject(REFUSED);
      }
    });

    it("scroll down and up", async () => {
      const { x, y } = await element("Item 2");
      const scroll = async (ticks: number) =>
        must("scroll", { observation_id: await observe(), x: x + 20, y: y + 5, ticks });
      expect(await scroll(-3)).toMatchObject({ ...DELIVERED, wheel_events: 3 });
      await expect.poll(async () => (await state()).scroll).toBeGreaterThan(0);
      await scroll(4);
      await expect.poll(async () => (await state()).scroll).toBe(0);
    });

    it("drag through waypoints with modifiers, and draw strokes", async () => {
      const { at, x, y } = await element("Canvas");
      const point = (right: number, down: number) => ({ x: x + right, y: y + down });
      const way = { from_x: x + 10, from_y: y + 10, to_x: x + 150, to_y: y + 10, via: [point(80, 100)] };
      const dragged = await must("drag", { ...at, ...way, modifiers: ["ctrl", "shift"], duration_ms: 400 });
      expect(dragged).toMatchObject({ ...DELIVERED, button_released: true });
      const held = { button: 1, ctrl: true, shift: true };
      expect(await presses()).toMatchObject([
        { ...held, x: 10, y: 10 },
        { ...held, x: 150, y: 10 },
      ]);
      // An application that is behind sees only some of the moves.
      const moves = (await state()).pointer.filter(({ type, ctrl }) => type === "move" && ctrl);
      expect(dragged.moves).toBeGreaterThan(20);
      expect(moves.length).toBeGreaterThan(3);
      expect(Math.max(...moves.map((move) => move.y))).toBeGreaterThan(50);

      await scene.app.send("reset");
      const paths = [
        [point(10, 10), point(50, 10), point(50, 50)],
        [point(100, 20), point(100, 60)],
      ];
      expect(await must("draw_stroke", { observation_id: await observe(), paths, step_px: 4 })).toMatchObject({
        strokes: 2,
        moves: 30,
      });
      expect((await presses()).map(({ type, x, y, ctrl }) => [type, x, y, ctrl].join())).toEqual([
        "down,10,10,false",
        "up,50,50,false",
        "down,100,20,false",
        "up,100,60,false",
      ]);
    });

    it("drag and drop between two windows, unless the destination is covered", async () => {
      await openDrop("Source", 820, 100);
      const target = await openDrop("Target", 820, 400);
      const between = async () => ({
        destination_observation_id: await observe("Target", { focus: false }),
        observation_id: await observe("Source", { retain_previous: true }),
        ...{ from_x: 50, from_y: 50, to_x: 100, to_y: 60, duration_ms: 400, drop_ms: 600 },
      });
      expect(await must("drag_between", await between())).toMatchObject({
        ...DELIVERED,
        destination_hwnd: target.window.hwnd,
        modifiers_released: true,
      });
      await expect.poll(target.state).toEqual({ dropped: "Source" });

      const args = await between();
      await ok(scene.stage.client, "windows", { action: "move", window: "Source", y: 390 });
      expect(await attempt("drag_between", args)).toMatchObject({ ...REFUSED, code: "stale", delivered: "no" });
      await ok(scene.stage.client, "windows", { action: "move", window: "Source", y: 100 });
      const cover = await openDrop("Cover", 820, 100);
      const later = await between();
      await ok(scene.stage.client, "windows", { action: "move", window: "Cover", y: 400 });
      expect(await attempt("drag_between", later)).toMatchObject({ ...REFUSED, code: "covered", delivered: "no" });
      expect(await cover.state()).toEqual({ dropped: null });
    });

    it("send nothing to a window that is not in front, nor outside its client area", async () => {
      const { x, y, seen } = await element("Canvas");
      const click = (observation_id: string, more = {}) => attempt("click", { observation_id, x, y, ...more });
      const outside = await click(seen.observation_id, { x: seen.width });
      expect(outside).toMatchObject({ ...REFUSED, code: "invalid", delivered: "no" });
      await openDrop("Other", 820, 100);
      const behind = await observe();
      const front = await observe("Other", { retain_previous: true });
      const refusal = await click(behind);
      expect(refusal).toMatchObject({
        ok: false,
        status: "waiting_for_focus",
        hwnd: seen.window.hwnd,
        delivered: "no",
      });
      expect(refusal).not.toHaveProperty("error");
      expect(await attempt("press_key", { observation_id: front, key: "a" })).toMatchObject({
        ...REFUSED,
        code: "stale",
      });

      const kept = await observe();
      expect(await attempt("scroll", { observation_id: "x", x: 1, y: 1, ticks: 0 })).toMatchObject(REFUSED);
      expect(await click(kept)).toMatchObject({ ...REFUSED, code: "stale" });
      expect(await presses()).toEqual([]);
    });

    it("move a window", async () => {
      const { window } = await openDrop("Moved", 820, 100);
      const rect = { x: 800, y: 300, width: 320, height: 240 };
      expect(await must("set_window_rect", { observation_id: await observe("Moved"), ...rect })).toMatchObject({
        requested: rect,
        actual: rect,
        matched: true,
        outcome: "geometry_verified",
      });
      expect((await find("Moved")).client.width).toBeGreaterThan(window.client.width + 100);
    });

    it.each([-32_768, 32_767])("say where a window went that was sent to %i", async (far) => {
      const { window } = await openDrop("Far", 820, 100);
      const rect = { x: far, y: far, width: 320, height: 240 };
      const moved = await must("set_window_rect", { observation_id: await observe("Far"), ...rect });
      const { windows } = (await scene.stage.client.call("windows")).data;
      expect(moved.actual).toEqual(windows.find(({ title }) => title === window.title).rect);
      expect(moved.matched).toBe(moved.actual.x === far && moved.actual.y === far);
    });

    it("verify a name of 500 characters, and no longer one by its start", async () => {
      const name = "é".repeat(500);
      for (const more of ["", "!"]) {
        await scene.app.send(`status ${name}${more}`);
        const { at } = await element(name);
        expect(await must("verify_element", { ...at, expected_name: name })).toMatchObject({ matched: !more });
      }
    });

    it("wait for an element, or say that it did not come", async () => {
      const { hwnd } = await find("Fixture");
      const wait = (args: object) => attempt("wait_for", { condition: "element_present", hwnd, ...args });
      expect(await wait({ name_exact: "Late", timeout_ms: 100 })).toMatchObject({
        ok: true,
        outcome: "condition_not_met",
      });
      const waiting = wait({ name_contains: "LATE", timeout_ms: 30_000 });
      await scene.app.send("add a A late button");
      expect(await waiting).toMatchObject({
        satisfied: true,
        element: { name: "A late button", control_type: "Button" },
      });
      expect(await wait({})).toMatchObject(REFUSED);
    });
  });
}
