import { beforeEach, expect, it } from "vitest";
import { CLIPBOARD_CHARS } from "../../../streams/ports.js";
import { openAdapter } from "../../support/wine/bridge.js";
import type { WindowsProgram } from "../../support/wine/fixture.js";
import { ADAPTER, go, useScene } from "./scene.js";

const scene = useScene();
let neighbour: WindowsProgram;
beforeEach(async () => {
  neighbour = await scene.start("neighbour");
});

it("exchanges text with other programs, and the text outlives it", async () => {
  await neighbour.send("copy text añ日本😀");
  expect(await scene.clipboard.getText(go)).toBe("añ日本😀");
  await neighbour.send("copy promise");
  expect(await scene.clipboard.getText(go)).toBe("promised");
  const second = await openAdapter(scene.rig, ADAPTER);
  await second.ports.clipboard.setText("Привет 😀", go);
  await second.close();
  await scene.chord("Control", "v");
  await scene.expectState({ name: "Привет 😀" });
});

it("gives back exactly what was set, up to the limit", async () => {
  for (const text of ["", "a\nb\r\nc", "é".repeat(CLIPBOARD_CHARS)]) {
    await scene.clipboard.setText(text, go);
    expect((await scene.clipboard.getText(go)) === text).toBe(true);
  }
  for (const text of ["a\0b", "x".repeat(CLIPBOARD_CHARS + 1)]) {
    await expect(scene.clipboard.setText(text, go)).rejects.toMatchObject({ code: "invalid" });
  }
  await neighbour.send(`copy long ${CLIPBOARD_CHARS + 1}`);
  await expect(scene.clipboard.getText(go)).rejects.toMatchObject({ code: "invalid" });
});

it("finds no text in a picture or a secret, and doesn't keep the secret", async () => {
  for (const content of ["picture x", "secret hunter2"]) {
    await neighbour.send(`copy ${content}`);
    expect(await scene.clipboard.getText(go)).toBeNull();
  }
  expect(await scene.clipboard.lend("lent", false, go)).toBe(false);
  expect(await neighbour.send("paste")).toMatchObject({ text: "hunter2" });
  expect(await scene.clipboard.lend("lent", true, go)).toBe(true);
  expect(await scene.clipboard.restore(0, go)).toEqual({ fetched: false, restored: false });
  expect(await neighbour.send("paste")).toMatchObject({ text: null });
});

it("leaves a copied attachment alone, whose bytes only its owner has", async () => {
  await neighbour.send("copy attachment");
  expect(await scene.clipboard.lend("lent", false, go)).toBe(false);
  expect(await neighbour.send("paste")).toMatchObject({ text: null });
});

it("lends text to a slow program, then puts a picture back in all its formats", async () => {
  await neighbour.send("copy picture caption");
  await scene.chord("Tab");
  await scene.chord("Tab");
  await scene.clipboard.lend("one\ntwo 😀", false, go);
  await scene.fixture.send("hang 1000");
  await scene.chord("Control", "v");
  expect(await scene.clipboard.restore(10_000, go)).toEqual({ fetched: true, restored: true });
  await scene.expectState({ notes: "one\ntwo 😀" });
  expect(await neighbour.send("paste")).toEqual({
    pixel: 0xff0000,
    drawing: true,
    own: "caption",
    text: null,
    private: false,
  });
});

it("keeps lent text out of the history, and in place for the target when another program took it first", async () => {
  await neighbour.send("copy text before");
  await scene.clipboard.lend("lent", false, go);
  expect(await neighbour.send("paste")).toMatchObject({ text: "lent", private: true });
  const controller = new AbortController();
  const restoring = scene.clipboard.restore(60_000, controller.signal);
  await scene.fixture.send("hang 500");
  await scene.chord("Control", "v");
  await scene.expectState({ name: "lent" });
  controller.abort();
  expect(await restoring).toEqual({ fetched: true, restored: true });
  expect(await neighbour.send("paste")).toMatchObject({ text: "before" });
});

it("leaves alone what was copied during a loan, and ends a loan when it closes", async () => {
  await scene.clipboard.lend("lent", false, go);
  await neighbour.send("copy text newer");
  expect(await scene.clipboard.restore(0, go)).toEqual({ fetched: false, restored: false });
  const second = await openAdapter(scene.rig, ADAPTER);
  for (const text of ["first", "second"]) await second.ports.clipboard.lend(text, false, go);
  await second.close();
  expect(await neighbour.send("paste")).toMatchObject({ text: "newer" });
});

it("waits for a program that holds the clipboard, but not for ever", async () => {
  await neighbour.send("hold 300");
  await scene.clipboard.setText("after", go);
  expect(await neighbour.send("paste")).toMatchObject({ text: "after" });
  await neighbour.send("hold 60000");
  await expect(scene.clipboard.setText("never", go)).rejects.toMatchObject({ code: "unresponsive", delivered: "no" });
  await neighbour.stop();
  expect(await scene.clipboard.getText(go)).toBe("after");
});

it("reports a silent owner, while the other ports go on", async () => {
  await neighbour.send("copy promise");
  await neighbour.send("hang 60000");
  const refused = expect(scene.clipboard.getText(go)).rejects.toMatchObject({ code: "unresponsive" });
  await scene.chord("x");
  await scene.expectState({ name: "x" });
  await refused;
  await neighbour.stop();
  await scene.clipboard.setText("again", go);
  expect(await scene.clipboard.getText(go)).toBe("again");
});
