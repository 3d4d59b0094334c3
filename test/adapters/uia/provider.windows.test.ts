/** Against the system's own UI Automation. */
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import type { Ports } from "../../../streams/ports.js";
import type { Speaker } from "../../support/fixture.js";
import { startWindows, type WindowsRig } from "../../support/windows.js";
import { type Bridge, openAdapter } from "../../support/wine/bridge.js";
import { findWindow, startOwn, View } from "./driver.js";
import { openTrees, type Trees } from "./trees.js";

let rig: WindowsRig;
let desktop: Bridge<Ports>;
let trees: Trees;
let provider: Speaker;
let view: View;

beforeAll(async () => {
  rig = await startWindows();
  [desktop, trees, provider] = await Promise.all([
    openAdapter(rig, "adapters/win32/index.js"),
    openTrees(rig),
    startOwn(rig, "provider"),
  ]);
  const window = await findWindow(desktop, "Provider");
  // On a busy machine Wine's first call is late, or finds the window without its provider.
  const withProvider = async () => {
    await view?.close();
    view = await View.open(trees, window);
    expect(view.all().length).toBeGreaterThan(1);
  };
  await vi.waitFor(withProvider, { timeout: 60_000 });
});
afterAll(() => Promise.all([trees?.close(), desktop?.close()]).finally(() => rig?.stop()));

it("scans a provider in another process", async () => {
  expect(view.nodes.get(view.root)).toMatchObject({ role: "window", name: "Provider" });
  expect(view.childNames("group", "Choices")).toEqual(["First", "Second"]);
  expect(await view.text(view.get("text"))).toBe("Ready");
  expect(await view.locate(view.get("button", "Second"))).toMatchObject([
    { rect: { x: 100, y: 220, width: 120, height: 24 } },
  ]);
  expect(view.all()).toEqual(await view.shallow());
});

it("gives the same ids after it was closed and opened again", async () => {
  const before = view.all().map((node) => node.id);
  await view.close();
  view = await View.open(trees, view.window);
  expect(view.all().map((node) => node.id)).toEqual(before);
});

it("follows the focus by its events", async () => {
  await view.follow();
  await provider.send("focus 4");
  await view
    .eventually(() => view.all("button").filter((node) => node.states.includes("focused")))
    .toMatchObject([{ name: "Second" }]);
});

it("follows a live region by its events", async () => {
  await provider.send("rename 1 Done");
  await view.eventually(() => view.get("text").name).toBe("Done");
});

it("gives up on a hung provider, and recovers", async () => {
  await provider.send("hang 3500");
  await expect(view.follow()).rejects.toMatchObject({ code: "unresponsive" });
  await view.eventually(() => view.childNames("group", "Choices")).toHaveLength(2);
});
