/** The person on GNOME. It tells that there was input, and the extension where the buttons went down, but nobody which key. */
import {
  concatMap,
  defer,
  EMPTY,
  filter,
  finalize,
  map,
  merge,
  type Observable,
  repeat,
  startWith,
  switchMap,
  take,
} from "rxjs";
import type { Overlay, PersonInput } from "../../../streams/ports.js";
import type { Link } from "../../atspi/bus.js";
import type { Senses } from "../../presence.js";
import { call, signalsOf } from "../bus.js";
import type { Extension, News } from "./extension.js";
import { buttonsIn, modifiersIn } from "./masks.js";
import type { Remote } from "./remote.js";

const IDLE = {
  destination: "org.gnome.Mutter.IdleMonitor",
  path: "/org/gnome/Mutter/IdleMonitor/Core",
  interface: "org.gnome.Mutter.IdleMonitor",
};
/** Input within this time of our own is taken for that. */
const OURS_MS = 100;
/** While the person is at work, GNOME is asked to tell of that this often. */
const AGAIN_MS = 100;
const STOP_KEYS = "Ctrl+Super+Escape";
const UNSEEN = "Enter, Tab and shortcuts, which GNOME tells no program of. Typed text was taken from its field";

/** The screen saver has an address of its own within the Shell, and none in a session without a display manager. */
export async function lockOf(bus: Link, shell: string): Promise<Pick<Senses, "isLocked" | "lockHints$">> {
  const saver = { destination: shell, path: "/org/gnome/ScreenSaver", interface: "org.gnome.ScreenSaver" };
  return {
    lockHints$: await signalsOf(bus, shell, "ActiveChanged"),
    isLocked: () => call<boolean>(bus, saver, "GetActive").catch(() => false),
  };
}

/** Input that changes nothing in the mask is a key without a name, or a turn of the wheel. */
export function inputsOf(news: News): PersonInput[] {
  if (news.kind === "stop") return [{ kind: "key", key: "Escape", modifiers: [] }];
  if (news.kind !== "input") return [];
  const { x, y, mask, before } = news;
  const modifiers = modifiersIn(mask);
  if (mask === before) return [{ kind: "key", key: "", modifiers }];
  const buttons = (changed: number, down: boolean): PersonInput[] =>
    buttonsIn(changed).map((button) => ({ kind: "button", button, down, at: { x, y }, modifiers }));
  return [
    ...modifiersIn(mask & ~before).map((key): PersonInput => ({ kind: "key", key, modifiers })),
    ...buttons(mask & ~before, true),
    ...buttons(before & ~mask, false),
  ];
}

function detailsOf(extension: Extension, isTheirs: () => boolean): Observable<PersonInput> {
  const heard$ = extension.news$.pipe(filter(isTheirs), concatMap(inputsOf));
  const ready$ = defer(() => extension.ask("listen", { on: true })).pipe(
    map((): PersonInput => ({ kind: "ready", unseen: UNSEEN })),
  );
  return merge(heard$, ready$).pipe(finalize(() => void extension.ask("listen", { on: false }).catch(() => {})));
}

export async function sensesOf(
  bus: Link,
  shell: string,
  remote: Remote,
  extension: Extension | undefined,
): Promise<Omit<Senses, "isLocked" | "lockHints$">> {
  const fired$ = await signalsOf(bus, shell, "WatchFired");
  const isTheirs = (): boolean => performance.now() - remote.sentAt > OURS_MS;
  // Such a watch fires once, at the next input.
  const active$ = defer(() =>
    merge(fired$, defer(() => call(bus, IDLE, "AddUserActiveWatch")).pipe(switchMap(() => EMPTY))),
  ).pipe(take(1), repeat({ delay: AGAIN_MS }));
  const shortcut$ = extension?.news$.pipe(filter(({ kind }) => kind === "stop")) ?? EMPTY;
  return {
    input$: merge(
      active$.pipe(
        filter(isTheirs),
        map(() => "key" as const),
      ),
      merge(shortcut$, remote.stops$).pipe(map(() => "escape" as const)),
    ).pipe(startWith("ready" as const)),
    details$: extension && detailsOf(extension, isTheirs),
    idleMs: async () => Number(await call(bus, IDLE, "GetIdletime")),
    sentAt: () => remote.sentAt,
  };
}

/** The labels for the person speak of Escape, which only the window in front hears on GNOME. */
export function overlayOf(extension: Extension): Overlay {
  return {
    show(name, label) {
      const text = label.unpictured ? label.text.replace(/\bEsc(ape)?\b/, STOP_KEYS) : label.text;
      return extension.ask("show", { name, label: { ...label, text } });
    },
    hide: (name) => extension.ask("hide", { name }),
  };
}
