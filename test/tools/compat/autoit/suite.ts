/** What the toolset does alike on Windows and Linux, against the fixture and over stdio. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { beforeAll, beforeEach, expect, it, onTestFinished } from "vitest";
import { readActions } from "../../../../src/base/state/action-log.js";
import type { Speaker } from "../../../support/fixture.js";
import type { Connection, Product } from "../../../support/product.js";

export const title = "AutoIt Fixture é";

export interface Platform {
  stage: { product: Product; client: Connection; open(...args: string[]): Promise<Speaker> };
  open(title: string): Promise<Speaker & { stop(): Promise<void> }>;
  /** The fixture's `app`, for the ignore list, and its window's class. */
  app: string;
  className: string;
  /** ClassNN or descriptions. */
  controls: Record<"name" | "password" | "notes" | "colour" | "canvas", string>;
  /** What mouseGetCursor gives over a field. */
  textCursor(): string;
  /** A command line that runs this JavaScript. */
  script(code: string): string;
}

export function useAutoIt(platform: Platform) {
  const scene = {
    client: undefined as Connection,
    fixture: undefined as Speaker,
    /** The tools that have been called with success. */
    used: new Set<string>(),
    async connect(env?, ...args: string[]) {
      const client = await platform.stage.product.connect({
        args: ["--tools", "autoit", ...args],
        env,
        structured: false,
      });
      onTestFinished(() => client.close());
      return client;
    },
    async say(tool: string, args = {}, client: Connection = scene.client) {
      const { text, isError } = await client.call(tool, args);
      expect(isError, `${tool} ${JSON.stringify(args).slice(0, 200)}: ${text}`).toBe(false);
      scene.used.add(tool);
      return text;
    },
    async refusal(tool: string, args = {}, client: Connection = scene.client) {
      const { text, isError } = await client.call(tool, args);
      expect(isError, `${tool} succeeded: ${text}`).toBe(true);
      return text;
    },
    /** What a sentence ends in. */
    value: async (tool: string, args = {}) => /: ("[\s\S]*"|[^:]*)$/.exec(await scene.say(tool, args))?.[1],
    command: (control: string, command: string, extra?: string, window = title) =>
      scene.value("controlCommand", { title: window, control, command, extra }),
    exists: async (title: string, text?: string) => / exists$/.test(await scene.say("winExists", { title, text })),
    async rect(tool: string, args = {}) {
      const found = /Left=(-?\d+), Top=(-?\d+), Width=(\d+), Height=(\d+)$/.exec(
        await scene.say(tool, { title, ...args }),
      );
      const [x, y, width, height] = found.slice(1).map(Number);
      return { x, y, width, height };
    },
    async option(option: string, value: number) {
      const before = await scene.value("opt", { option, value });
      onTestFinished(async () => void (await scene.say("opt", { option, value: before })));
    },
    expectState: (wanted: object) => expect.poll(() => scene.fixture.state()).toMatchObject(wanted),
    presses: async () => (await scene.fixture.state()).pointer.filter(({ type }) => type !== "move"),
    /** Through the core toolset, as a second opinion. */
    window: async () => (await platform.stage.client.call("windows")).data.windows.find((each) => each.title === title),
  };
  beforeAll(async () => {
    scene.fixture = await platform.open(title);
    scene.client = await platform.stage.product.connect({ args: ["--tools", "autoit"], structured: false });
    await scene.say("autoItSetOption", { option: "WinWaitDelay", value: 0 });
  });
  beforeEach(() => scene.fixture.send("reset"));
  return scene;
}

export function describeShared(platform: Platform, scene: ReturnType<typeof useAutoIt>) {
  const { say, refusal, value, command, exists, rect, option, expectState, presses } = scene;
  const { stage, controls, className } = platform;
  const colourAt = async (image: Buffer, left: number, top: number) =>
    (await sharp(image).extract({ left, top, width: 1, height: 1 }).removeAlpha().raw().toBuffer()).toString("hex");
  /** With the fixture in front, and the mouse's coordinates those of its client area. */
  const canvas = async () => {
    await say("winActivate", { title });
    await option("MouseCoordMode", 2);
    return rect("controlGetPos", { control: controls.canvas });
  };

  it("finds windows by title, description, text and handle, with each client's own match mode", async () => {
    const { id, rect: frame } = await scene.window();
    expect(await value("winGetHandle", { title: "AutoIt Fix" })).toBe(id);
    expect(await say("winActivateByHandle", { handle: id })).toMatch(/result: 1$/);
    expect(await rect("winGetPos")).toEqual(frame);
    const hex = `0x${Number(id).toString(16).padStart(16, "0")}`;
    const ways = ["", "[ACTIVE]", "[LAST]", id, `[HANDLE:${hex}]`, "[REGEXPTITLE:(?i)^autoit f.*é$]"];
    for (const each of [...ways, `[TITLE:AutoIt; CLASS:${className}; INSTANCE:1; X:${frame.x}]`]) {
      expect(await value("winGetTitle", { title: each }), each).toBe(`"${title}"`);
    }
    for (const each of ["Fixture é", "autoit fix", "[TITLE:AutoIt Fix; INSTANCE:2]"])
      expect(await exists(each), each).toBe(false);
    expect([await exists(title, "Open dia"), await exists("", "Open dia"), await exists(title, "open dia")]).toEqual([
      true,
      true,
      false,
    ]);
    expect(await say("winActive", { title, text: "" })).toMatch(/is active$/);

    await option("WinTitleMatchMode", -2);
    expect(await exists("fixture É")).toBe(true);
    expect(await say("winExists", { title: "fixture É" }, await scene.connect())).toMatch(/does not exist$/);
    expect(await refusal("opt", { option: "WinTitleMode", value: 2 })).toContain("WinTitleMatchMode");
    expect(await refusal("winExists", { title: "[CLASS:x; INSTANZ:2]" })).toContain("position 11");
  });

  it("answers what is missing with AutoIt's value or an error, as the original does, and says what there is", async () => {
    const none = { title: "No such window", control: "Edit1", x: 1, y: 1, flags: 3, command: "IsVisible" };
    for (const tool of ["winActivate", "winClose", "winMove", "winSetState", "winGetHandle", "controlCommand"]) {
      expect(await say(tool, none)).toMatch(new RegExp(`^No window matches.*${title}.*: 0$`));
    }
    for (const tool of ["winGetText", "winGetTitle", "controlGetText"]) expect(await value(tool, none)).toBe('""');
    for (const tool of ["controlClick", "controlFocus", "controlHide"])
      expect(await refusal(tool, none)).toContain("not_found");
    expect(await refusal("controlClick", { title, control: "Button99" })).toMatch(/Button\d "Count"/);
  });

  it("moves, maximizes, minimizes, hides and restores a window", async () => {
    const { rect: frame } = await scene.window();
    await say("winMove", { title, x: 90, y: 70, width: frame.width + 20 });
    expect((await scene.window()).rect).toEqual({ ...frame, x: 90, y: 70, width: frame.width + 20 });
    const after = async (flags: number) => {
      expect(await value("winSetState", { title, flags })).toBe("1");
      return scene.window();
    };
    expect((await after(3)).rect.width).toBeGreaterThan(frame.width + 20);
    expect((await after(9)).rect.width).toBe(frame.width + 20);
    expect(await after(6)).toMatchObject({ minimized: true });
    await say("winActivate", { title });
    expect(await scene.window()).toMatchObject({ minimized: false, active: true });
    expect(await after(0)).toBeUndefined();
    expect(await exists(title)).toBe(true);
    expect(await after(5)).toMatchObject({ minimized: false });
  });

  it("waits for a dialog without holding the queue, and fails at the time-out", async () => {
    const waits = ["winWait", "winWaitActive"].map((tool) =>
      say(tool, { title: "Question", text: "Proceed", timeout: 25 }),
    );
    const late = refusal("winWaitClose", { title, timeout: 1 });
    await say("controlClick", { title, control: "Open dialog" });
    await Promise.all(waits);
    expect(await refusal("controlClick", { title, control: "Count" })).toContain("modal");
    const closed = say("winWaitClose", { title: "Question", timeout: 25 });
    await say("controlClick", { title: "Question", control: "[CLASS:Button; TEXT:OK]" });
    await closed;
    await expectState({ answer: "ok", count: 0 });
    expect(await late).toMatch(/^Error: timeout/);
    await scene.fixture.send("dialog");
    await say("winWait", { title: "Question" });
    await say("winClose", { title: "Question" });
    await expectState({ dialog: false });
  });

  it("sets and reads text, whole or not at all, and never a password", async () => {
    const text = 'añ "日本" 😀';
    await say("controlSetText", { title, control: controls.name, controlText: text });
    await say("controlSetText", { title, control: controls.password, controlText: "hunter2" });
    await expectState({ name: text, password: "hunter2" });
    const name = { title, control: controls.name };
    expect(await value("controlGetText", { ...name, bufSize: text.length + 2 })).toBe(`"${text}"`);
    expect(await refusal("controlGetText", { ...name, bufSize: text.length + 1 })).toContain("Raise bufSize");
    const all = await say("winGetText", { title });
    expect(all).toContain(`${text}\n`);
    expect(all).not.toContain("hunter2");
    expect(await exists(title, "hunter2")).toBe(false);
    const password = { title, control: controls.password };
    expect(await refusal("controlGetText", password)).toContain("never read");
    expect(await refusal("controlCommand", { ...password, command: "GetLine", extra: "1" })).toContain("never read");
    expect(await refusal("controlFocus", { title, control: "[REGEXPTITLE:^hunter]" })).toContain("not_found");

    const notes = { title, control: controls.notes };
    const long = "0123456789 abcd\n".repeat(4096).slice(0, 65_534);
    await say("controlSetText", { ...notes, controlText: long });
    expect((await value("controlGetText", notes)) === `"${long}"`).toBe(true);
    await command(controls.notes, "EditPaste", "!");
    expect(await refusal("controlGetText", notes)).toContain("too long");
  });

  it("clicks controls by text, by handle and at a point in them", async () => {
    const windowHandle = await value("winGetHandle", { title });
    const controlHandle = await value("controlGetHandle", { windowHandle, control: "Count" });
    await say("controlClickByHandle", { windowHandle, controlHandle });
    await say("controlClick", { title, control: "Count", clicks: 3 });
    await say("controlClick", { title, control: controls.canvas, button: "right", x: 7, y: 9 });
    await expect.poll(async () => (await scene.fixture.state()).count).toBe(4);
    await expect.poll(presses).toMatchObject(["down", "up"].map((type) => ({ type, button: 3, x: 7, y: 9 })));
    expect(await refusal("controlClick", { title, control: "Locked" })).toContain("disabled");
  });

  it("sends keys to a control, and gives it commands", async () => {
    const { notes, colour } = controls;
    await say("controlSend", {
      title,
      control: notes,
      sendText: "one{ENTER}wrong+{HOME}{SHIFTDOWN}t{SHIFTUP}wo{!}{LEFT}+{LEFT 2}",
    });
    await expectState({ notes: "one\nTwo!" });
    const told = [];
    for (const each of ["GetLineCount", "GetCurrentLine", "GetCurrentCol", "GetSelected"])
      told.push(await command(notes, each));
    expect([...told, await command(notes, "GetLine", "2")]).toEqual(["2", "2", "2", "wo", "Two!"]);
    await command(notes, "EditPaste", "ry");
    await say("controlFocus", { title, control: controls.name });
    await say("controlSend", { title, control: "", sendText: "+{a}", mode: 1 });
    await command("Agree", "Check");
    await command("Agree", "check");
    await command(colour, "SelectString", "bl");
    await expectState({ notes: "one\nTry!", name: "+{a}", agree: true, colour: "Blue" });
    expect([
      await command("Agree", "IsChecked"),
      await command("Locked", "IsEnabled"),
      await command("Locked", "IsVisible"),
    ]).toEqual(["1", "0", "1"]);
    expect([await command(colour, "GetCurrentSelection"), await command(colour, "GetCount")]).toEqual(["Blue", "3"]);
    await command(colour, "SetCurrentSelection", await command(colour, "FindString", "Green"));
    await command("Agree", "UnCheck");
    expect([await command(colour, "FindString", "Gre"), await command(colour, "SelectString", "Pink")]).toEqual([
      "-1",
      "0",
    ]);
    await expectState({ agree: false, colour: "Green" });
    expect(await refusal("controlCommand", { title, control: notes, command: "GetCount" })).toContain("unsupported");
  });

  it("moves, clicks, drags and scrolls with the real mouse", async () => {
    const { x, y } = await canvas();
    await say("mouseMove", { x: x + 5, y: y + 6, speed: 1 });
    expect(await value("mouseGetPos")).toBe(`(${x + 5}, ${y + 6})`);
    await say("mouseClick", { button: "middle" });
    await say("mouseClickDrag", { x1: x + 10, y1: y + 20, x2: x + 90, y2: y + 70 });
    const press = (type, button, x, y) => ({ type, button, x, y });
    await expect
      .poll(presses)
      .toMatchObject([press("down", 2, 5, 6), press("up", 2, 5, 6), press("down", 1, 10, 20), press("up", 1, 90, 70)]);
    const count = await rect("controlGetPos", { control: "Count" });
    await say("mouseClick", { x: count.x + 9, y: count.y + 9, clicks: 5 });
    await expectState({ count: 5 });
    await say("mouseMove", {
      x: (await rect("controlGetPos", { control: controls.notes })).x + 30,
      y: (await rect("controlGetPos", { control: controls.notes })).y + 9,
    });
    await expect.poll(() => value("mouseGetCursor")).toBe(platform.textCursor());
    const list = await rect("controlGetPos", { control: "ListBox1" });
    await say("mouseMove", { x: list.x + 30, y: list.y + 30 });
    await say("mouseWheel", { direction: "down", clicks: 2 });
    await expect.poll(async () => (await scene.fixture.state()).scroll).toBeGreaterThan(0);
  });

  it("types into the active window, and pastes from the clipboard", async () => {
    await say("winActivate", { title });
    await say("controlFocus", { title, control: controls.notes });
    await say("clipPut", { text: " pasted 日本" });
    await say("send", { text: "Hell+o{SPACE}{ASC 0233}x{BS}{NUMPADADD}{ENTER 2}{RSHIFT down}up{RSHIFT up}^v" });
    await say("send", { text: "{^!}", mode: 1 });
    await expectState({ notes: "HellO é+\n\nUP pasted 日本{^!}" });
    await say("send", { text: "{CAPSLOCK on}{CAPSLOCK on}{a down}{a up}{CAPSLOCK off}+{HOME}^c" });
    await expect.poll(() => value("clipGet")).toMatch(/^"UP pasted 日本\{\^!\}a"$/i);
    expect(await refusal("clipGet", { bufSize: 4 })).toContain("too long");

    await scene.fixture.send("reset");
    for (const text of ["a#l", "a{RWINDOWN}l", "a{l down}{LWIN}"])
      expect(await refusal("send", { text })).toContain("blocked_chords");
    expect(await refusal("send", { text: "a{SLEEP}" })).toContain("allow_shutdown");
    expect(await refusal("send", { text: "a{TAB 9000}" })).toContain("longer than");
    expect(await refusal("send", { text: "Hello!" })).toContain("position 6");
    expect(await scene.fixture.state()).toMatchObject({ notes: "", keys: [] });
  });

  it("keeps a button and a key down for their client alone, until it lets go or leaves", async () => {
    const { x, y } = await canvas();
    await say("mouseMove", { x: x + 5, y: y + 6 });
    const holder = await scene.connect();
    await say("opt", { option: "MouseCoordMode", value: 2 }, holder);
    await say("send", { text: "{SHIFTDOWN}" }, holder);
    await say("mouseDown", {}, holder);
    const { cursor } = (await stage.client.call("status")).data;
    const waiting = say("mouseClick", { button: "right" });
    const activity = async () =>
      JSON.stringify((await stage.client.call("watch", { since: cursor, kinds: ["activity"] })).data.events);
    await expect.poll(activity).toContain("queued");
    await say("mouseMove", { x: x + 50, y: y + 40 }, holder);
    await say("mouseUp", {}, holder);
    const drag = [
      { type: "down", button: 1, x: 5, shift: true },
      { type: "up", button: 1, x: 50, shift: true },
    ];
    await expect.poll(presses).toMatchObject(drag);
    await holder.close();
    await waiting;
    await expect.poll(presses).toMatchObject([...drag, { button: 3, shift: false }, { button: 3, shift: false }]);
  });

  it("takes screenshots as a tool and as resources, and shows a tool tip", async () => {
    const { x, y } = await canvas();
    await say("mouseMove", { x: x + 40, y: y + 40, speed: 1 });
    await say("opt", { option: "MouseCoordMode", value: 1 });
    const [left, top] = (await value("mouseGetPos")).match(/\d+/g).map(Number);
    const region = { target: "region", x: left, y: top, width: 30, height: 20 };
    const { content } = await scene.client.callTool({ name: "takeScreenshot", arguments: region });
    expect(content).toMatchObject([{ type: "image", mimeType: "image/png" }]);
    expect(await sharp(Buffer.from(content[0].data, "base64")).metadata()).toMatchObject({ width: 30, height: 20 });
    const blob = async (uri) => Buffer.from((await scene.client.readResource({ uri })).contents[0].blob, "base64");
    expect(await colourAt(await blob("screenshot://desktop"), left, top)).toBe("2060c0");
    const window = await blob(`screenshot://window/${encodeURIComponent(title)}`);
    const { rect: frame } = await scene.window();
    expect(await colourAt(window, left - frame.x, top - frame.y)).toBe("2060c0");
    await expect(blob("screenshot://window/None")).rejects.toThrow("No window matches");
    expect(await refusal("takeScreenshot", { ...region, x: -30_000 })).toContain("wholly");
    expect(await refusal("takeScreenshot", { target: "window" })).toContain("windowTitle");

    const corner = async () => colourAt((await scene.client.call("takeScreenshot", region)).image.data, 2, 2);
    const guest = await scene.connect();
    await say("takeScreenshot", { target: "window", windowTitle: title });
    await say("toolTip", { text: "Working", x: left, y: top }, guest);
    await expect.poll(corner).not.toBe("2060c0");
    await say("toolTip", { text: "" }, guest);
    await expect.poll(corner).toBe("2060c0");
    await say("toolTip", { text: "Working", x: left, y: top }, guest);
    await guest.close();
    await expect.poll(corner).toBe("2060c0");
  });

  it("runs, finds, slows and ends a process, and waits for another's exit code", async () => {
    const pid = await value("run", { program: platform.script("setTimeout(Object, 60000)"), showFlag: 0 });
    const process = pid;
    await say("processWait", { process });
    expect(await say("processExists", { process: "NODE.exe" })).toMatch(/ exists$/);
    await say("processSetPriority", { process, priority: 1 });
    expect(
      await value("runWait", { program: platform.script(`process.exit(os.getPriority(${pid}))`), showFlag: 0 }),
    ).toBe("10");
    const ended = say("processWaitClose", { process, timeout: 25 });
    await say("processClose", { process });
    await ended;
    expect(await say("processExists", { process })).toMatch(/does not exist$/);
    expect(await refusal("processWait", { process: "no-such-program.exe", timeout: 1 })).toContain("timeout");
    expect(await refusal("run", { program: "no-such-program --flag" })).toContain("not_found");
    expect(await refusal("processClose", { process: stage.product.daemonPid() })).toContain("deskwatch or");
    // The log names the relay of this suite's client by the id that its own system gives it.
    const relay = readActions(join(stage.product.home, "state")).findLast(({ tool }) => tool === "run").client;
    expect(await refusal("processClose", { process: relay }, await scene.connect())).toContain("deskwatch or");
  });

  it("keeps to the core's guards and its own switches, and logs nothing that was typed", async () => {
    const click = { title, control: "Count" };
    const loose = await scene.connect({ DESKWATCH_ALLOW_RUN_AS: "1", DESKWATCH_IGNORE: platform.app });
    const logon = { user: "nobody-here", domain: ".", password: "hunter2", logonFlag: 0, program: "no-such-program" };
    for (const tool of ["runAs", "runAsWait"]) expect(await refusal(tool, logon, loose)).toContain('"allow_run_as"');
    // With flags that no system would take.
    expect(await refusal("shutdown", { flags: -1 })).toContain('"allow_shutdown"');
    // Any other answer would tell that the title has been guessed.
    for (const tool of ["controlClick", "controlGetText", "winGetTitle"])
      expect((await loose.call(tool, click)).text).toContain("No window matches");
    expect(await refusal("processClose", { process: (await scene.window()).pid }, loose)).toContain("off limits");
    expect(await say("winExists", { title: "", text: "Open dialog" }, loose)).toMatch(/does not exist$/);

    const reader = await scene.connect({}, "--read-only");
    const agree = { title, control: "Agree" };
    expect(await say("controlCommand", { ...agree, command: "IsChecked" }, reader)).toMatch(/result: 0$/);
    expect(await refusal("controlCommand", { ...agree, command: "Check" }, reader)).toContain("read-only");

    await say("winActivate", { title });
    await say("send", { text: "{CTRLDOWN}" });
    await stage.product.cli(["pause"]);
    const paused = await refusal("controlClick", click);
    await stage.product.cli(["resume"]);
    expect(paused).toContain("paused");
    expect(await refusal("mouseMove", { x: 0, y: 0 })).toContain(
      "abort corner, where the pointer stops all actions. Aim beside it.",
    );
    await say("controlFocus", { title, control: controls.name });
    await say("send", { text: "hunter2" });
    await expectState({ count: 0, agree: false, name: "hunter2" });
    const actions = () => readFileSync(join(stage.product.home, "state", "actions.jsonl"), "utf8");
    await expect.poll(actions).toContain("controlFocus");
    expect(stage.product.log() + actions()).not.toMatch(/hunter2|nobody-here|pasted/);
  });
}
