import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { Application } from "../../../adapters/atspi/application.js";
import { open } from "../../../adapters/atspi/index.js";
import { NEVER_ABORTED as signal } from "../../../streams/wait.js";
import { BOUNDED } from "../../support/bounded.js";
import { openInChromium, startFixture } from "../../support/fixture.js";
import { log, type Rig, startRig, within } from "./rig.js";

describe("real applications", () => {
  let rig: Rig;
  beforeAll(async () => {
    rig = await startRig();
  });
  afterAll(() => rig.stop());

  const launch = (command: string, ...args: string[]) => {
    const child = rig.desktop.spawn(command, args);
    onTestFinished(() => void child.kill("SIGKILL"));
    return rig.view((window) => window.pid === child.pid);
  };
  const fixture = async (toolkit: "gtk3" | "qt") => {
    const app = await startFixture(rig.desktop, toolkit);
    onTestFinished(app.stop);
    return { app, view: await rig.view((window) => window.pid === app.pid) };
  };

  it("computes with galculator, whose display is a value", async () => {
    const view = await launch("galculator");
    for (const key of "12*7=") await view.perform(await view.find("button", key), { kind: "invoke" });
    await view.sync();
    const display = await view.find("textbox", "");
    expect(display).toMatchObject({ value: "84", states: expect.arrayContaining(["readonly"]), actions: [] });
    expect(display.editable).toBeUndefined();
    expect(rig.hints).toContainEqual({ kind: "node", window: view.window.id, node: display.id });
  });

  it("scans GTK 3 without the bridge's cache, whose freed elements crash a program", async () => {
    const ask = vi.spyOn(Application.prototype, "ask");
    onTestFinished(() => ask.mockRestore());
    const { view } = await fixture("gtk3");
    expect(await view.scan()).toContainEqual(expect.objectContaining({ name: "Count" }));
    const faces = new Set(ask.mock.calls.map(([message]) => message.interface));
    expect([faces.has("org.a11y.atspi.Accessible"), faces.has("org.a11y.atspi.Cache")]).toEqual([true, false]);
  });

  it("saves from mousepad through a closed menu and its dialog", async () => {
    const view = await launch("mousepad", "--disable-server");
    const file = join(rig.desktop.dir, "saved.txt");
    const page = (await view.scan()).find((node) => node.multiline);
    if (page) await view.perform(page, { kind: "insert_text", text: "Hello — สวัสดี 你好 🙂" });
    const save = await view.find("menuitem", "Save");
    expect(save.hidden).toBe(true);
    await view.perform(save, { kind: "invoke" });
    const dialog = await rig.view((window) => window.kind === "dialog");
    await dialog.perform(await dialog.find("textbox", "Name:"), { kind: "set_value", value: file });
    await expect
      .poll(async () => {
        const button = (await dialog.scan()).find((node) => node.name === "Save" && !node.hidden);
        if (button) await dialog.perform(button, { kind: "invoke" });
        return readFileSync(file, "utf8");
      })
      .toBe("Hello — สวัสดี 你好 🙂");
  });

  it("works gtk3-widget-factory's toggle buttons, tabs and rows", async () => {
    const view = await launch("gtk3-widget-factory");
    const button = await view.find("button", "togglebutton");
    const [tab, cell] = [await view.find("tab", "page 2"), await view.find("cell", "Otto")];
    await view.perform(button, { kind: "toggle" });
    for (const node of [tab, cell]) await view.perform(node, { kind: "select" });
    const states = async () =>
      (await Promise.all([button, tab, cell].map((node) => view.fresh(node)))).map((node) => node?.states);
    await expect.poll(states).toEqual([["checked"], ["selected"], expect.arrayContaining(["selected"])]);
  });

  it("reads a page's placeholders and rich text, but no field that sounds secret", async () => {
    const file = join(rig.desktop.dir, "page.html");
    writeFileSync(
      file,
      `<title>Page</title><input placeholder="Search"><label>API key <input value="hunter2"></label>
       <div contenteditable aria-label="Letter"><p>Dear <a href="#">you</a></p><p>Bye</p></div>`,
    );
    onTestFinished(openInChromium(rig.desktop, pathToFileURL(file).href).stop);
    const view = await rig.view((window) => window.title.startsWith("Page"));
    const nodes = await view.scan();
    expect(nodes).toContainEqual(expect.objectContaining({ role: "textbox", name: "Search" }));
    expect(nodes).toContainEqual(expect.objectContaining({ name: "Letter", value: "Dear you\nBye", children: [] }));
    const key = await view.find("textbox", "API key");
    expect(key.states).toContain("password");
    expect(JSON.stringify(nodes)).not.toContain("hunter2");
    expect(await rig.port.text(view.window.id, key.id, 100, signal)).toBeNull();
  });

  it.each(["gtk3", "qt"] as const)(
    "drives a context menu, and replaces the selection it makes, in %s",
    async (toolkit) => {
      const { app, view } = await fixture(toolkit);
      await app.send("name old 🙂");
      const field = await view.find("textbox", "Name");
      await rig.click((await rig.port.locate(view.window, [field.id], signal))[0], "right");
      const menu = await rig.view((window) => window.kind === "popup");
      await menu.perform(await menu.find("menuitem", "Select All"), { kind: "invoke" });
      await view.sync();
      await view.perform(field, { kind: "insert_text", text: "new" });
      await expect.poll(async () => (await app.state()).name).toBe("new");
    },
  );

  it("keeps a hidden widget and its id", async () => {
    const { app, view } = await fixture("gtk3");
    await app.send("add a Shy");
    const button = await view.find("button", "Shy");
    await app.send("hide a");
    expect(await view.find("button", "Shy")).toEqual({ ...button, states: [], hidden: true });
  });

  it("opens and reads one application while another is stopped", async () => {
    const [stopped, other] = [await fixture("gtk3"), await fixture("qt")];
    await rig.port.close(other.view.window.id, signal);
    process.kill(stopped.app.pid, "SIGSTOP");
    const ended: string[] = [];
    const stuck = stopped.view.scan().catch((error) => ended.push(error.code));
    expect(await rig.port.open(other.view.window, signal)).toBe(other.view.root);
    await other.view.fresh({ id: other.view.root });
    ended.push("other");
    await stuck;
    expect(ended).toEqual(["other", "unresponsive"]);
  });

  it("pairs a window that names no process by its title and size", async () => {
    const { view } = await fixture("qt");
    await rig.port.close(view.window.id, signal);
    expect(await rig.port.open({ ...view.window, pid: 0, title: "Another" }, signal)).toBeNull();
    await expect.poll(() => rig.port.open({ ...view.window, pid: 0 }, signal)).toBe(view.root);
  });
});

describe("the bus", () => {
  it("is switched on without a screen reader, and reported when it is lost", async () => {
    const rig = await startRig({ accessibility: false });
    onTestFinished(rig.stop);
    const ask = ["--session", "--print-reply=literal", "--dest=org.a11y.Bus", "/org/a11y/bus"];
    const flag = (name: string) =>
      execFileSync(
        "dbus-send",
        [...ask, "org.freedesktop.DBus.Properties.Get", "string:org.a11y.Status", `string:${name}`],
        { ...BOUNDED, env: rig.desktop.env },
      ).includes("true");
    await rig.port.enable(signal);
    expect([flag("IsEnabled"), flag("ScreenReaderEnabled")]).toEqual([true, false]);
    process.kill(-rig.desktop.pids.accessibilityBus, "SIGKILL");
    await expect.poll(() => rig.failures).toMatchObject([{ code: "interrupted" }]);
  });

  it.each([{}, { AT_SPI_BUS_ADDRESS: "unix:path=/nonexistent/bus" }, { DBUS_SESSION_BUS_ADDRESS: "nonsense" }])(
    "is missed with the cure in %o",
    async (env) => {
      const opened = within(env as Record<string, string>, () => open({ log, fail() {} }));
      await expect(opened).rejects.toMatchObject({ code: "no_desktop", message: expect.stringContaining("session") });
    },
  );
});
