/** KWin, through a script that is loaded into it for as long as this helper runs. */
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { InterfaceDescriptor } from "dbus-native";
import { firstValueFrom, Subject } from "rxjs";
import type { Point } from "../../streams/model.js";
import type { AdapterContext } from "../../streams/ports.js";
import { quote } from "../../streams/text.js";
import { hangUp, joinSessionBus } from "../atspi/bus.js";
import { call, ownerOf } from "./bus.js";
import { answered, type Compositor, type Toplevel, unsupported } from "./compositor.js";
import { KWIN_INTERFACE, KWIN_PATH, kwinScript } from "./kwin-script.js";

const KWIN = "org.kde.KWin";
const SCRIPTING = { destination: KWIN, path: "/Scripting", interface: "org.kde.kwin.Scripting" };
/** Qt gives up on an open call after 25 s. */
const RENEW_MS = 20_000;

/** The script's side of the conversation: one request at a time. */
class Exchange {
  private readonly answers = new Subject<string>();
  readonly changes$ = new Subject<void>();
  private reply: (request: string) => void = () => {};
  private turn: Promise<unknown> = firstValueFrom(this.answers);

  exchange(answer: string): Promise<string> {
    return new Promise((resolve) => {
      this.reply = resolve;
      this.answers.next(answer);
    });
  }

  changed(): null {
    this.changes$.next();
    return null;
  }

  async ask<T>(name: string, key?: string, argument?: unknown): Promise<T> {
    const answering = this.turn.then(() => {
      this.reply(JSON.stringify({ name, key, argument }));
      return firstValueFrom(this.answers);
    });
    this.turn = answering;
    const { value, error } = JSON.parse(await answered(answering)) as { value: T; error?: string };
    if (error) throw unsupported(`KWin refused that: ${quote(error)}. Call windows to see how things stand.`);
    return value;
  }
}

/** Gives undefined where KWin doesn't run. */
export async function openKwin({ fail }: AdapterContext): Promise<Compositor | undefined> {
  const bus = await joinSessionBus(process.env);
  if (!(await ownerOf(bus, KWIN))) return void hangUp(bus);
  const script = new Exchange();
  const methods: InterfaceDescriptor["methods"] = {
    exchange: ["s", "s", ["answer"], ["request"]],
    changed: ["", "", [], []],
  };
  bus.exportInterface(script, KWIN_PATH, { name: KWIN_INTERFACE, methods });
  const service = `org.deskwatch.Helper${process.pid}`;
  await answered(bus.requestName(service, 0));
  // Named for the daemon, so that it replaces the script of a helper that was killed.
  const plugin = `deskwatch-${process.ppid}`;
  const folder = await mkdtemp(join(tmpdir(), "deskwatch-kwin-"));
  try {
    await writeFile(join(folder, "main.js"), kwinScript(service));
    await call(bus, SCRIPTING, "unloadScript", "s", plugin);
    await call(bus, SCRIPTING, "loadScript", "ss", join(folder, "main.js"), plugin);
    await call(bus, SCRIPTING, "start");
    await script.ask("wait");
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
  const renewing = setInterval(() => script.ask("wait").catch(fail), RENEW_MS);
  return {
    name: "KWin",
    changes$: script.changes$,
    list: () => script.ask<Toplevel[]>("list"),
    pointer: () => script.ask<Point>("pointer"),
    arranging: {
      activate: (key) => script.ask("activate", key),
      setRect: (key, rect) => script.ask("setRect", key, rect),
      setState: (key, state) => script.ask("setState", key, state),
      close: (key) => script.ask("close", key),
    },
    async close() {
      clearInterval(renewing);
      await call(bus, SCRIPTING, "unloadScript", "s", plugin).finally(() => hangUp(bus));
    },
  };
}
