import { setTimeout as sleep } from "node:timers/promises";
import { expect, it, onTestFinished } from "vitest";
import { startFixture, TOOLKITS } from "../../support/fixture.js";
import { CANVAS, colourAt, pixelsOf, signal, until, useRig } from "./rig.js";

const rig = useRig();
const SCREEN = { x: 0, y: 0, width: 1280, height: 900 };
const COVER = 0xfe01fd;
const cover = (rect = SCREEN) => rig.show(rect, { overrideRedirect: 1, backgroundPixel: COVER });
const count = (bitmap, colour) => pixelsOf(bitmap, colour).length;

async function start(toolkit) {
  const app = await startFixture(rig.desktop, toolkit, { title: toolkit });
  onTestFinished(() => app.stop());
  const id = await rig.focus(toolkit);
  await until(async () => count(await rig.capture.screen(SCREEN, signal), CANVAS) >= 200 * 120);
  return { app, id, canvas: count(await rig.capture.screen(SCREEN, signal), CANVAS) };
}

async function isRedirected(id) {
  const composite = await rig.x.extension("composite");
  const request = Uint32Array.of(await rig.x.topOf(Number(id)), rig.x.client.AllocID());
  return rig.x.raw(composite.majorOpcode, 6, Buffer.from(request.buffer), false).then(
    () => true,
    () => false,
  );
}

it("captures a region to the pixel, in red, green and blue", async () => {
  await rig.show({ x: 101, y: 51, width: 3, height: 2 }, { overrideRedirect: 1, backgroundPixel: 0x123456 });
  const bitmap = await rig.capture.screen({ x: 100, y: 50, width: 7, height: 5 }, signal);
  expect(bitmap.data.length).toBe(7 * 5 * 3);
  expect(pixelsOf(bitmap, 0x123456)).toEqual([51, 52].flatMap((y) => [101, 102, 103].map((x) => ({ x, y }))));
  await expect(rig.capture.screen({ ...SCREEN, x: 1 }, signal)).rejects.toMatchObject({ code: "invalid" });
});

it("joins the bands of a very large picture", async () => {
  const id = await rig.show({ x: 0, y: 0, width: 2400, height: 2100 }, { overrideRedirect: 1, backgroundPixel: COVER });
  const line = rig.x.client.AllocID();
  rig.x.tell("CreateWindow", line, id, 7, 990, 1, 1100, 0, 0, 1, 0, { backgroundPixel: 0x123456 });
  await rig.x.ask("MapWindow", line);
  const bitmap = await rig.capture.window(String(id), signal);
  const column = Array.from({ length: 2100 }, (_, y) => colourAt(bitmap, { x: 7, y }));
  expect(column).toEqual(column.map((_, y) => (y >= 990 && y < 2090 ? 0x123456 : COVER)));
});

it.each(TOOLKITS)("gives %s's own pixels when it is in view, covered or partly off the screen", async (toolkit) => {
  const { id, canvas } = await start(toolkit);
  const { rect } = await rig.find(toolkit);
  // The server itself redirects a window with an alpha channel.
  const redirected = await isRedirected(id);
  const inView = await rig.capture.window(id, signal);
  expect([inView.rect, count(inView, CANVAS)]).toEqual([rect, canvas]);

  await cover();
  const take = async () => {
    const shot = await rig.capture.window(id, signal);
    expect([count(shot, CANVAS), count(shot, COVER)]).toEqual([canvas, 0]);
    return shot.rect;
  };
  expect(await Promise.all([take(), take()])).toEqual([rect, rect]);
  await rig.windows.setRect(id, { ...rect, x: 1100 }, signal);
  await until(async () => (await rig.find(toolkit)).rect.x === 1100);
  expect((await take()).x).toBe(1100);
  expect(await isRedirected(id)).toBe(redirected);
});

it("waits for the content of a wholly covered window that draws it late, as a browser does after minutes", async () => {
  const rect = { x: 10, y: 10, width: 200, height: 200 };
  const id = await rig.show(rect, { overrideRedirect: 1, backgroundPixel: 0xffffff });
  await cover(rect);
  const shot = rig.capture.window(String(id), signal);
  await until(() => isRedirected(id));
  // This is the application's delay. It outlasts all waits but the one for content.
  await sleep(500);
  const page = rig.x.client.AllocID();
  rig.x.tell("CreateWindow", page, id, 50, 100, 20, 10, 0, 0, 1, 0, { backgroundPixel: CANVAS });
  await rig.x.ask("MapWindow", page);
  expect(count(await shot, CANVAS)).toBe(200);
});

it("captures a covered xterm, which draws only its text", async () => {
  rig.spawn("xterm", ["-T", "terminal", "-bg", "#2060c0", "-fg", "#00ff00", "-e", "sh", "-c", "echo Hello; cat"]);
  const { id } = await rig.find("terminal");
  await until(async () => count(await rig.capture.screen(SCREEN, signal), 0x00ff00) > 70);
  await cover();
  const shot = await rig.capture.window(id, signal);
  expect(count(shot, 0x00ff00)).toBeGreaterThan(70);
  expect([colourAt(shot, { x: shot.rect.x + 200, y: shot.rect.y + 200 }), count(shot, COVER)]).toEqual([CANVAS, 0]);
});

it("never shows the cover where a window does not draw at all", async () => {
  const rect = { x: 10, y: 10, width: 100, height: 100 };
  const blank = await rig.show(rect, { overrideRedirect: 1 });
  await cover(rect);
  expect(count(await rig.capture.window(String(blank), signal), COVER)).toBe(0);
});

it("captures a stopped application while it is in view, and says why not otherwise", async () => {
  const { app, id, canvas } = await start("gtk3");
  process.kill(app.pid, "SIGSTOP");
  expect(count(await rig.capture.window(id, signal), CANVAS)).toBe(canvas);
  await cover();
  await expect(rig.capture.window(id, signal)).rejects.toMatchObject({ code: "covered" });
  expect(await isRedirected(id)).toBe(false);
  await rig.windows.setState(id, "minimized", signal);
  await until(async () => (await rig.find("gtk3")).minimized);
  await expect(rig.capture.window(id, signal)).rejects.toThrow(/minimized/);
  await app.stop();
  await expect.poll(() => rig.capture.window(id, signal).catch((error) => error.code)).toBe("stale");
});
