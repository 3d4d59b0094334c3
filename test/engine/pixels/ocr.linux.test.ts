import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { isAlive } from "../../../src/base/home.js";
import { BADGE_COLOURS } from "../../../streams/badge.js";
import { intersect } from "../../../streams/geometry.js";
import { UNDRAWN, wordAccuracy } from "../../support/accuracy.js";
import { openCanvas } from "../../support/canvas.js";
import { changesIn, cursorNow, elementNamed, elements, ok, refused, waitFor } from "../../support/results.js";
import { colourOnScreen } from "../../support/screen.js";
import { useLinuxStage } from "../../support/stage.js";

const stage = useLinuxStage({ ocr_idle_s: 4, ocr_data: "my languages" });
const ocrHelper = async () => (await ok(stage.client, "status")).data.helpers.find(({ name }) => name === "ocr");

describe("a window without a tree", () => {
  let canvas: Awaited<ReturnType<typeof openCanvas>>;
  beforeAll(async () => {
    canvas = await openCanvas(stage, "Game");
  });
  afterAll(() => canvas.stop());

  it("is said to have none, and needs no OCR to tell which pixels an action changed", async () => {
    const { text, data } = await ok(stage.client, "map", { window: "Game" });
    expect(data).toMatchObject({ elements: [], incomplete: true });
    expect(text).toMatch(/no accessibility tree.* ocr/);
    const { x, y } = data.window.rect;

    const idle = await ok(stage.client, "click", { x: x + 300, y: y + 130 });
    expect(idle.data.pixels).toEqual({ changed: false });
    expect(idle.text).toContain("no pixel changed");
    const launch = await ok(stage.client, "click", { x: x + 100, y: y + 130 });
    await expect.poll(async () => (await canvas.state()).clicked).toEqual(["Do nothing", "Launch rocket"]);
    const { rect } = launch.data.pixels;
    expect(intersect(rect, { x: x + 35, y: y + 180, width: 300, height: 60 })).toEqual(rect);
    expect(launch.text).toContain(`pixels changed in @${rect.x},${rect.y} ${rect.width}x${rect.height}`);
    expect(await ocrHelper()).toBeUndefined();
  });

  it("has its drawn button found, clicked and its effect reported", async () => {
    const since = await cursorNow(stage.client);
    const found = await elements(stage.client, { window: "Game", ocr: true });
    expect(found.map(({ name }) => name)).toEqual([
      "Mission control",
      "Launch rocket",
      "Do nothing",
      "Rockets launched: 1",
    ]);

    const { data } = await ok(stage.client, "click", {
      target: found[1].ref,
      expect: "Rockets launched: 2",
      timeout_s: 25,
    });
    expect((await canvas.state()).count).toBe(2);
    expect(data).toMatchObject({ route: "foreground", verification: "verified", pixels: { changed: true } });
    expect(changesIn(data.events)).toMatchObject([
      { op: "removed", ref: found[3].ref },
      { op: "added", name: "Rockets launched: 2", ocr: true },
    ]);
    expect((await refused(stage.client, "click", { target: found[3].ref })).code).toBe("stale");
    // What OCR reads may be what the person typed.
    expect((await ok(stage.client, "watch", { since })).text).not.toContain("Rockets");
  });

  it("keeps its refs when it moves, and takes selectors", async () => {
    const { ref } = await elementNamed(stage.client, "Launch rocket", { window: "Game" });
    await ok(stage.client, "windows", { action: "move", window: "Game", x: 70, y: 90 });
    await ok(stage.client, "click", { target: ref });
    await ok(stage.client, "click", { target: "launch rocket" });
    await expect.poll(async () => (await canvas.state()).count).toBe(4);
    expect((await refused(stage.client, "act", { target: ref, action: "toggle" })).code).toBe("unsupported");
  });

  it("has text waited for, as it comes and goes", async () => {
    const waiting = waitFor(stage.client, { window: "Game", text: "orbit reached" });
    await canvas.send("status Orbit reached");
    expect((await waiting).data.element).toMatchObject({ role: "text", name: "Orbit reached", ocr: true });
    await canvas.send("status Landed");
    await waitFor(stage.client, { window: "Game", text: "Orbit", state: "absent" });
  });

  it("is read by ocr in screen pixels, as a window or a region", async () => {
    const { lines } = (await ok(stage.client, "ocr", { window: "Game", query: "ROCKET" })).data;
    expect(lines).toMatchObject([{ text: "Launch rocket", confidence: expect.any(Number) }]);
    const { x, y, width, height } = lines[0].rect;
    expect((await ok(stage.client, "ocr", { region: [x - 9, y - 9, width + 18, height + 18] })).data.lines).toEqual(
      lines,
    );
    await stage.xdotool("mousemove", x + 2, y + 2, "click", 1);
    await expect.poll(async () => (await canvas.state()).count).toBe(5);
  });

  it("is left unread when its application is ignored", async () => {
    const { app } = (await waitFor(stage.client, { window: "Game" })).data.window;
    const wary = await stage.product.connect({ env: { DESKWATCH_IGNORE: app } });
    expect((await refused(wary, "ocr", { window: canvas.id })).code).toBe("blocked");
    expect((await refused(wary, "map", { window: canvas.id, ocr: true })).code).toBe("blocked");
    expect((await ok(wary, "ocr", { screen: true })).data.text).not.toMatch(/rocket|Mission/i);
    expect((await ok(stage.client, "ocr", { screen: true })).data.text).toContain("Mission control");
  });

  it("takes further languages from a folder, and names the cure for one that is missing or broken", async () => {
    const folder = join(stage.product.home, "my languages");
    const missing = await refused(stage.client, "ocr", { window: "Game", lang: "deu" });
    expect(missing.message).toContain(`deu.traineddata into ${folder}`);
    expect((await refused(stage.client, "wait_for", { text: "x", ocr: true, lang: "../deu" })).code).toBe("invalid");
    mkdirSync(folder);
    writeFileSync(join(folder, "deu.traineddata"), "<html>Not found</html>");
    expect((await refused(stage.client, "ocr", { window: "Game", lang: "deu" })).message).toContain("is not data");
    copyFileSync(
      "node_modules/@tesseract.js-data/eng/4.0.0_best_int/eng.traineddata.gz",
      join(folder, "copy.traineddata.gz"),
    );
    expect((await ok(stage.client, "ocr", { window: "Game", lang: "copy" })).data.text).toContain("Mission control");
    const elsewhere = await stage.product.connect({ env: { DESKWATCH_OCR_DATA: join(folder, "other") } });
    expect((await refused(elsewhere, "ocr", { window: "Game", lang: "copy" })).message).toContain("no OCR data");
  });

  it("lets the helper exit when it is idle", async () => {
    await ok(stage.client, "ocr", { window: "Game", lang: "copy" });
    const { pid } = await ocrHelper();
    await expect.poll(() => isAlive(pid)).toBe(false);
    expect(await ocrHelper()).toBeUndefined();
  });
});

it("adds to a tree only what it lacks, and never reads a password field", async () => {
  const canvas = await openCanvas(stage, "Mixed", { tree: true });
  expect((await ok(stage.client, "map", { window: "Mixed" })).text).toMatch(/incomplete: .* ocr/);
  await canvas.send("field 230 Pilot Valentina");
  await canvas.send("field 270 Password swordfish");
  await waitFor(stage.client, { window: "Mixed", target: "Password" });
  await waitFor(stage.client, { window: "Mixed", target: "Launch rocket", ocr: true });
  const found = await elements(stage.client, { window: "Mixed" });
  expect(found.map(({ name }) => name)).toEqual([
    "Pilot",
    "Password",
    "Mission control",
    "Launch rocket",
    "Do nothing",
    "Standing by",
  ]);
  for (const where of [{ window: "Mixed" }, { screen: true }]) {
    const { text } = (await ok(stage.client, "ocr", where)).data;
    expect(text).toContain("Valentina");
    expect(text).not.toMatch(/sword|fish/);
  }
  await ok(stage.client, "click", { target: "Launch rocket" });
  await expect.poll(async () => (await canvas.state()).count).toBe(1);
  await canvas.stop();
});

it.each([
  ["light", "Adwaita"],
  ["dark", "Adwaita:dark"],
])("reads at least 95 in 100 words of a real %s window", async (_, theme) => {
  const child = stage.desktop.spawn("gtk3-demo", [], { env: { GTK_THEME: theme } });
  const { id } = (await waitFor(stage.client, { window: "gtk3-demo", target: "tab" })).data.window;
  const { total, missed } = await wordAccuracy(stage.client, id, UNDRAWN);
  child.kill();
  await waitFor(stage.client, { window: id, state: "absent" });
  expect(total).toBeGreaterThan(40);
  expect(missed.length / total, String(missed)).toBeLessThanOrEqual(0.05);
});

it("reads nothing of the badge", async () => {
  const { width } = (await ok(stage.client, "status")).data.monitors[0].rect;
  const steps = [{ tool: "wait_for", window: "Never there", timeout_s: 30 }];
  const ending = new AbortController();
  const job = stage.client.call("steps", { steps }, { signal: ending.signal }).catch(() => {});
  const corner = () => colourOnScreen(stage.desktop.env, { x: width - 15, y: 15 });
  await expect.poll(corner).toBe(BADGE_COLOURS.running);
  expect((await ok(stage.client, "ocr", { region: [width - 300, 0, 300, 60] })).data.lines).toEqual([]);
  ending.abort();
  await job;
});
