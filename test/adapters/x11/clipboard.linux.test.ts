import { randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { KEPT_BYTES, KEPT_FORMATS } from "../../../adapters/x11/clipboard.js";
import { SelectionOwner } from "../../../adapters/x11/selection-owner.js";
import { CLIPBOARD_CHARS } from "../../../streams/ports.js";
import { startFixture, TOOLKITS } from "../../support/fixture.js";
import { context, signal, until, useRig } from "./rig.js";

const rig = useRig();
const TEXT = "Hello — สวัสดี 你好 🙂";
const LONG = "你🙂a".repeat(CLIPBOARD_CHARS / 4);
const owner = () => rig.x.ask("GetSelectionOwner", rig.x.atoms.CLIPBOARD);
const paste = (target = "UTF8_STRING") => rig.run("xclip", "-selection", "clipboard", "-o", "-t", target);

async function copy(content, target = "UTF8_STRING") {
  await rig.x.ask("SetSelectionOwner", 0, rig.x.atoms.CLIPBOARD, 0);
  const file = join(rig.desktop.dir, "copied");
  writeFileSync(file, content);
  const xclip = rig.spawn("xclip", ["-quiet", "-selection", "clipboard", "-t", target, file]);
  await until(owner);
  return xclip;
}

let manyFormats: SelectionOwner;
async function copyFormats(formats) {
  manyFormats ??= new SelectionOwner(rig.x, context().log);
  const content = new Map();
  for (const [name, text] of Object.entries(formats)) {
    const type = await rig.x.ask("InternAtom", false, name);
    content.set(type, { type, format: 8, data: Buffer.from(text) });
  }
  await manyFormats.offer(content);
}

it("is null while empty, and is empty again after a loan", async () => {
  expect(await rig.clipboard.getText(signal)).toBeNull();
  await rig.clipboard.lend(TEXT, false, signal);
  expect(await rig.clipboard.restore(0, signal)).toEqual({ fetched: false, restored: true });
  expect(await owner()).toBe(0);
});

it.each([
  ["short", TEXT],
  ["long", LONG],
])("exchanges %s text with another program", async (_, text) => {
  await rig.clipboard.setText(text, signal);
  expect((await paste()) === text).toBe(true);
  expect(await paste("TARGETS")).toContain("text/plain;charset=utf-8");
  await expect(paste("image/png")).rejects.toThrow(/not available/);
  await copy(`!${text.slice(1)}`);
  expect((await rig.clipboard.getText(signal)) === `!${text.slice(1)}`).toBe(true);
});

it("reads Latin-1 from an old program, and no text from an image", async () => {
  await copy(Buffer.from("café", "latin1"), "STRING");
  expect(await rig.clipboard.getText(signal)).toBe("café");
  await copy("not text", "image/png");
  expect(await rig.clipboard.getText(signal)).toBeNull();
});

it("refuses text past the limit, and leaves the clipboard usable", async () => {
  await copy(LONG + LONG);
  await expect(rig.clipboard.setText(`${LONG}!`, signal)).rejects.toMatchObject({ code: "invalid" });
  await expect(rig.clipboard.getText(signal)).rejects.toMatchObject({ code: "invalid" });
  expect((await paste()).length).toBe(2 * LONG.length);
});

it("says that a stopped owner is silent, and takes nothing from it", async () => {
  const xclip = await copy("kept");
  xclip.kill("SIGSTOP");
  const calls = await Promise.allSettled([rig.clipboard.getText(signal), rig.clipboard.lend("new", false, signal)]);
  expect(calls.map((call) => call.reason.code)).toEqual(["unresponsive", "unresponsive"]);
  xclip.kill("SIGCONT");
  expect(await rig.clipboard.getText(signal)).toBe("kept");
});

it("never fetches a password", async () => {
  await copyFormats({ UTF8_STRING: "hunter2", "x-kde-passwordManagerHint": "secret" });
  const served = [];
  const listening = manyFormats.served$.subscribe(({ target }) => served.push(target));
  onTestFinished(() => listening.unsubscribe());
  expect(await rig.clipboard.getText(signal)).toBeNull();
  const before = await owner();
  expect([await rig.clipboard.lend(TEXT, false, signal), await owner()]).toEqual([false, before]);
  await rig.clipboard.lend(TEXT, true, signal);
  expect((await rig.clipboard.restore(0, signal)).restored).toBe(false);
  expect(served).toContain(rig.x.atoms.TARGETS);
  expect(served).not.toContain(rig.x.atoms.UTF8_STRING);
});

it.each(TOOLKITS)("lends text to a lagging %s application, then has the image back", async (toolkit) => {
  const app = await startFixture(rig.desktop, toolkit, { title: toolkit });
  onTestFinished(() => app.stop());
  await rig.focusName(app);
  const image = randomBytes(1_500_000).toString("hex");
  await copy(image, "image/png");
  await rig.clipboard.lend(TEXT, false, signal);
  await rig.press("Control", "a");
  await app.send("hang 1000");
  await rig.press("Control", "v");
  expect(await rig.clipboard.restore(30_000, signal)).toEqual({ fetched: true, restored: true });
  await expect.poll(async () => (await app.state()).name).toBe(TEXT);
  expect((await paste("image/png")) === image).toBe(true);
});

it("keeps every format, through two loans and an abort", async () => {
  await copyFormats({ UTF8_STRING: "plain", "text/html": "<b>rich</b>" });
  await rig.clipboard.lend("one", false, signal);
  await rig.clipboard.lend("two", false, signal);
  expect(await rig.clipboard.restore(60_000, AbortSignal.abort())).toEqual({ fetched: false, restored: true });
  expect([await paste(), await paste("text/html")]).toEqual(["plain", "<b>rich</b>"]);
});

it("takes the clipboard from an owner that offers nothing, or a PNG in more encodings than are kept", async () => {
  const encodings = Array.from({ length: KEPT_FORMATS }, (_, at) => [`image/x-${at}`, "copy"]);
  for (const formats of [{ DELETE: "" }, { ...Object.fromEntries(encodings), "image/png": "picture" }]) {
    await copyFormats(formats);
    expect(await rig.clipboard.lend(TEXT, false, signal)).toBe(true);
    expect((await rig.clipboard.restore(0, signal)).restored).toBe(true);
  }
  expect(await paste("image/png")).toBe("picture");
});

it("leaves content that is too large to keep, and says that it is lost if it had to go", async () => {
  await copy(Buffer.alloc(KEPT_BYTES + 1), "image/png");
  const before = await owner();
  expect([await rig.clipboard.lend(TEXT, false, signal), await owner()]).toEqual([false, before]);
  await rig.clipboard.lend(TEXT, true, signal);
  expect(await paste()).toBe(TEXT);
  expect(await rig.clipboard.restore(0, signal)).toEqual({ fetched: true, restored: false });
});

it("leaves alone what the person copied during a loan", async () => {
  await copy("old");
  await rig.clipboard.lend(TEXT, false, signal);
  await copy("newer");
  expect((await rig.clipboard.restore(0, signal)).restored).toBe(false);
  expect(await paste()).toBe("newer");
});
