/** Pictures under a compositor that lists neither notifications nor menus, on the desktop in memory. */
import { beforeEach, describe, expect, it } from "vitest";
import { useMemoryStage } from "../../support/memory/stage.js";
import { ok } from "../../support/results.js";
import { openVault } from "../pipeline/vault.js";

const PICTURES = [
  ["shot", { screen: true }],
  ["shot", { window: "Fixture" }],
  ["ocr", { window: "Fixture" }],
  ["ocr", { screen: true }],
  ["takeScreenshot", { target: "window", windowTitle: "Fixture" }],
] as const;

function useSway(settings = {}) {
  const stage = useMemoryStage(settings);
  beforeEach(() => {
    stage.backend.windows.compositor = async () => ({ name: "sway", lacks: {}, listsOnlyWindows: true });
    stage.fixture.window.wayland = {};
  });
  const notify = (app: string, text: string) =>
    stage.desktop.notifications.heard.push({ source: "notification", app, text });
  async function expectRefusals(why: string, flags = {}) {
    const client = await stage.connect({ tools: "core,autoit", ...flags });
    for (const [tool, args] of PICTURES) {
      expect(await client.call(tool, args), tool).toMatchObject({ isError: true, text: expect.stringContaining(why) });
    }
  }
  const expectPicture = async () => expect((await ok(stage.client, "shot", { screen: true })).image).toBeDefined();
  return { stage, notify, expectRefusals, expectPicture };
}

describe("by default", () => {
  const { stage, notify, expectRefusals, expectPicture } = useSway();

  it.each([
    ["has a code", () => notify("Bank", "Your code is 482917")],
    ["is a password manager's", () => notify("KeePassXC", "Entry copied")],
    ["was not heard", () => Object.assign(stage.desktop.notifications, { hasUnheard: true })],
  ])("refuses them while a notification is up that %s, and actions go on", async (_, show) => {
    notify("Mail", "Lunch?");
    await expectPicture();
    show();
    await expectRefusals("A notification is up");
    await ok(stage.client, "click", { window: "Fixture", target: "Canvas" });
    expect((await stage.fixture.state()).pointer.at(-1).type).toBe("up");
  });

  it("refuses one during which such a notification came", async () => {
    const { capture } = stage.backend;
    const { screen } = capture;
    capture.screen = (...args) => screen(...args).finally(() => notify("Bank", "Your code is 482917"));
    expect((await stage.client.call("shot", { screen: true })).error).toMatchObject({ code: "blocked" });
  });

  it("still pictures an Xwayland window, which is not cut from the screen", async () => {
    stage.fixture.window.wayland = undefined;
    notify("Bank", "Your code is 482917");
    expect((await ok(stage.client, "shot", { window: "Fixture" })).image).toBeDefined();
  });

  it("refuses them to a connection whose --only leaves the active application out, and not to others", async () => {
    openVault(stage).window.wayland = {};
    await expectRefusals("off limits is active", { only: "fixture" });
    await expectPicture();
  });
});

describe("with a config", () => {
  const { stage, notify, expectRefusals, expectPicture } = useSway({ ignore: ["vault"], notification_codes: true });

  it("shows codes to a person who asks for them", async () => {
    notify("Bank", "Your code is 482917");
    stage.desktop.notifications.hasUnheard = true;
    await expectPicture();
  });

  it("refuses them for as long as an application that is off limits is active", async () => {
    openVault(stage).window.wayland = {};
    await expectRefusals("off limits is active");
    await ok(stage.client, "windows", { action: "focus", window: "Fixture" });
    await expectPicture();
  });
});
