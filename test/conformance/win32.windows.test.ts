import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import type { Rect } from "../../streams/model.js";
import { changesIn, cursorNow, elementNamed, elements, ok, refused, waitFor, watchUntil } from "../support/results.js";
import { useWindowsStage } from "../support/windows-stage.js";
import { startProgram, type WindowsProgram } from "../support/wine/fixture.js";
import { conformance, type Subject } from "./suite.js";

const WINE = process.platform !== "win32";
const EXCUSED_UNDER_WINE = {
  "shows a covered window itself in a shot":
    "Wine's PrintWindow gives black for another process's window, so the shot is refused as covered.",
};

const stage = useWindowsStage();

describe("Win32 with the C fixture", () => {
  let subject: Subject;
  let fixture: WindowsProgram;
  beforeAll(async () => {
    fixture = await stage.open();
    subject = {
      client: stage.client,
      fixture,
      window: (await ok(stage.client, "map", { window: "Fixture" })).data.window.id,
      openOther: stage.open,
      kill: stage.kill,
    };
  });
  afterAll(() => fixture?.stop());
  conformance(() => subject, WINE ? EXCUSED_UNDER_WINE : {});

  it("clears a field that knows no Ctrl+A", async () => {
    await fixture.send("secret old words");
    const typing = { target: 'textbox "Password"', text: "new", clear: true, method: "unicode" };
    await ok(stage.client, "type", { window: subject.window, ...typing });
    await expect.poll(fixture.state).toMatchObject({ password: "new" });
  });

  it("says that a shot of the screen is blank, and only then", async () => {
    const neighbour = await startProgram(stage.rig, "neighbour");
    onTestFinished(neighbour.stop);
    await neighbour.send("window 8 Black");
    const { rect } = (await waitFor(stage.client, { window: "Black" })).data.window;
    const blank = async (margin: number) => {
      const region = [rect.x - margin, rect.y - margin, rect.width, rect.height];
      return JSON.parse((await ok(stage.client, "shot", { region })).text).blank;
    };
    await expect.poll(() => blank(0)).toBe(true);
    expect(await blank(20)).toBeUndefined();
  });
});

// Windows' own Notepad would bring back the person's documents. Wine's announces no edit, so it tests silent changes.
if (WINE) {
  describe("Wine's Notepad", () => {
    const TEXT = "Hello — สวัสดี 你好 🙂 ñ@ß";
    const LINES = Array.from({ length: 200 }, (_, index) => `line ${index}`).join("\n");
    let window: string;
    let pid: number;
    let file: string;
    const call = (tool: string, args: Record<string, unknown> = {}) => ok(stage.client, tool, { window, ...args });
    const write = (text: string, more = {}) => call("type", { target: "textbox", text, clear: true, ...more });
    const field = async () => (await elements(stage.client, { window, query: "textbox", rects: true }))[0];
    const copied = async () => {
      await call("press", { keys: "ctrl+c" });
      return (await ok(stage.client, "clipboard")).data.text;
    };
    async function expectSaved(text: string) {
      await call("press", { keys: "ctrl+s" });
      await expect.poll(() => readFileSync(file, "utf8")).toBe(`\ufeff${text}`);
    }

    beforeAll(async () => {
      file = join(stage.rig.dir, "моя заметка.txt");
      writeFileSync(file, "\ufefffirst words");
      const { data } = await ok(stage.client, "launch", { command: "notepad", args: [stage.rig.path(file)] });
      [window, pid] = [data.window.id, data.pid];
    });

    it("keeps its menus from every other process, as Windows would not", async () => {
      const neighbour = await startProgram(stage.rig, "neighbour");
      expect(await neighbour.send("menu Notepad").finally(neighbour.stop)).toBe(-1);
    });

    it("is mapped with its text and status bar", async () => {
      expect((await call("map")).data).toMatchObject({
        window: { app: "notepad", title: expect.stringContaining("моя заметка") },
        elements: expect.arrayContaining([
          expect.objectContaining({ role: "text", name: expect.stringMatching(/^Ln 1/) }),
          expect.objectContaining({ role: "textbox", value: "first words" }),
        ]),
      });
    });

    it("takes any script by each method, and reports the diff", async () => {
      for (const method of ["auto", "unicode", "clipboard"]) {
        const { data } = await write(`${TEXT}\n${method}`, { method });
        expect(data.verification).toBe("verified");
        expect(changesIn(data.events)).toContainEqual(expect.objectContaining({ op: "changed", role: "textbox" }));
        await expectSaved(`${TEXT}\r\n${method}`);
      }
    });

    it("opens a dialog, which takes the focus and works", async () => {
      await write("one\ntwo\nthree");
      const since = await cursorNow(stage.client);
      await call("press", { keys: "ctrl+g", expect: 'button "Cancel"' });
      await watchUntil(stage.client, since, (all) =>
        all.some((event) => event.kind === "focus" && /^Go To/i.test(event.window.title)),
      );
      await ok(stage.client, "type", { target: "textbox", text: "2", clear: true, submit: true });
      await waitFor(stage.client, { window, text: "Ln 2" });
      await call("type", { text: "number " });
      await expectSaved("one\r\nnumber two\r\nthree");
    });

    it("selects by a drag, scrolls, and shares the clipboard", async () => {
      await write(LINES);
      await call("press", { keys: "ctrl+Home" });
      const { x, y } = (await field()).rect as Rect;
      const dragOverTopLine = () => call("drag", { x: x + 3, y: y + 8, to_x: x + 300, to_y: y + 8 });
      await dragOverTopLine();
      expect(await copied()).toBe("line 0");
      await call("scroll", { target: "textbox", direction: "down", ticks: 5 });
      await dragOverTopLine();
      expect(await copied()).toBe("line 15");
      await ok(stage.client, "clipboard", { action: "set", text: TEXT });
      await call("press", { keys: "ctrl+a ctrl+v" });
      await expectSaved(TEXT);
    });

    it("shows its text in a shot", async () => {
      const { x, y } = (await field()).rect as Rect;
      const darkest = async () => {
        const { text, image } = await call("shot", { format: "png", max_width: 8192 });
        const { region } = JSON.parse(text);
        const line = { left: x + 10 - region.x, top: y + 4 - region.y, width: 60, height: 12 };
        return Math.min(...(await sharp(image?.data).extract(line).raw().toBuffer()));
      };
      await write("");
      await expect.poll(darkest).toBe(255);
      await write("MMMMMMMM");
      await expect.poll(darkest).toBeLessThan(100);
    });

    it("is reported when it is killed, and its refs are stale", async () => {
      const [{ ref }, since] = [await field(), await cursorNow(stage.client)];
      await stage.kill(pid);
      await watchUntil(stage.client, since, (all) =>
        all.some((event) => event.kind === "window" && event.op === "closed" && event.window.id === window),
      );
      expect(await refused(stage.client, "click", { target: ref })).toMatchObject({ code: "stale", delivered: "no" });
    });
  });
}

it("leaves no button down when the daemon is killed in a drag", async () => {
  const fixture = await stage.open("Dragged");
  onTestFinished(fixture.stop);
  const { ref, rect } = await elementNamed(stage.client, "Canvas", { window: "Dragged", rects: true });
  const { pid } = (await ok(stage.client, "status")).data.daemon;
  const presses = async () => (await fixture.state()).pointer.map(({ type }) => type).filter((type) => type !== "move");
  const to = { to_x: rect?.x, to_y: rect?.y, duration_ms: 20_000, drop_ms: 5000 };
  const dragging = refused(stage.client, "drag", { target: ref, ...to, route: "foreground" });
  await expect.poll(presses).toEqual(["down"]);
  await stage.kill(pid);
  expect(await dragging).toMatchObject({ code: "interrupted", delivered: "unknown" });
  await expect.poll(presses).toEqual(["down", "up"]);
});
