import { abortError, messageOf, toDeskError } from "../../streams/errors.js";
import { Held } from "../../streams/held.js";
import type { AdapterContext, OpenAdapter } from "../../streams/ports.js";
import { first, NEVER_ABORTED } from "../../streams/wait.js";
import { ancestorsOf } from "../linux/processes.js";
import { LiveList } from "../live-list.js";
import { createPresence } from "../presence.js";
import { xBackground } from "./background.js";
import { XCapture } from "./capture.js";
import { XClipboard } from "./clipboard.js";
import { Connection, windowNumber } from "./connection.js";
import { Hiding } from "./hiding.js";
import { cursorShape, locks } from "./indicators.js";
import { Keyboard } from "./keyboard.js";
import { readMonitors } from "./monitors.js";
import { XOverlay } from "./overlay.js";
import { ping } from "./ping.js";
import { button, inputState, move, untilUp, wheel } from "./pointer.js";
import { xSenses } from "./presence.js";
import { SpareKeys } from "./spare-keys.js";
import { Tracker } from "./tracker.js";
import { XWindows } from "./windows.js";

function fail(error: unknown): never {
  throw toDeskError(error);
}

/** Runs a read. An abort ends the wait for it. */
async function read<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  if (signal.aborted) throw abortError(signal);
  return first(work(), signal).catch(fail);
}

/** For a change: once begun it is awaited, so that nothing happens after the call has ended. */
async function change<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  if (signal.aborted) throw abortError(signal);
  return work().catch(fail);
}

type Open = OpenAdapter<"windows" | "input" | "background" | "capture" | "clipboard" | "overlay" | "presence">;
export type X11Adapter = Awaited<ReturnType<Open>>;

export const open: Open = async (context) => adapterOn(await Connection.open(context), context);

/** Closing it closes the connection too. */
export function adapterOn(x: Connection, context: AdapterContext): X11Adapter {
  const tracker = new Tracker(x);
  const windows = new XWindows(x, tracker);
  const live = new LiveList(() => tracker.list(), tracker.changes$, context.log);
  const hiding = new Hiding(x, tracker);
  const keyboard = new Keyboard(x, tracker);
  const background = xBackground(x, tracker, keyboard);
  const overlay = new XOverlay(x);
  const capture = new XCapture(x, tracker, overlay);
  const clipboard = new XClipboard(x, context.log);
  // XTEST keeps down what a client left down, so a daemon that dies in a drag would leave the button stuck.
  const held = new Held();
  const hold = async (name: string, down: boolean, send: (down: boolean) => Promise<void>): Promise<void> => {
    if (down) held.add(name, () => send(false));
    await send(down);
    if (!down) held.delete(name);
  };
  return {
    ports: {
      windows: {
        list$: live.list$,
        list: (signal) => read(signal, () => live.list()),
        unlisted: (signal) => read(signal, () => hiding.list()),
        accessories: (signal) => read(signal, () => tracker.accessories()),
        monitors: (signal) => read(signal, () => readMonitors(x)),
        windowAt: (point, signal) => read(signal, () => windows.windowAt(point)),
        activate: (id, signal) => change(signal, () => windows.activate(id)),
        setRect: (id, rect, signal) => change(signal, () => windows.setRect(id, rect)),
        setState: (id, state, signal) => change(signal, () => windows.setState(id, state)),
        setFlag: (id, flag, on, signal) => change(signal, () => hiding.setFlag(id, flag, on)),
        close: (id, signal) => change(signal, () => windows.close(id)),
        ping: (id, signal) => read(signal, async () => void (await ping(x, windowNumber(id)))),
        ancestors: (pid, signal) => read(signal, () => ancestorsOf(pid)),
      },
      input: {
        state: (window, signal) => read(signal, () => inputState(x, window)),
        cursor: (signal) => read(signal, () => cursorShape(x)),
        locks: (signal) => read(signal, () => locks(x)),
        move: (to, signal) => change(signal, () => move(x, to)),
        button: (which, down, signal) =>
          change(signal, async () => {
            const endsClick = !down && held.has(which);
            await hold(which, down, (isDown) => button(x, which, isDown));
            if (endsClick) await untilUp(x, which);
          }),
        wheel: (direction, signal) => change(signal, () => wheel(x, direction)),
        key: (key, down, signal) =>
          change(signal, () =>
            hold(key, down, (isDown) => keyboard.key(key, isDown, down === isDown ? signal : NEVER_ABORTED)),
          ),
        tap: (key, signal) => change(signal, () => keyboard.press(key, true, signal)),
        text: (text, window, signal) => change(signal, () => keyboard.text(text, window, signal)),
      },
      background: {
        toolkit: (window, signal) => read(signal, () => background.toolkit(window, signal)),
        attend: (window, on, signal) => change(signal, () => background.attend(window, on, signal)),
        button: (to, click, signal) => change(signal, () => background.button(to, click, signal)),
        wheel: (to, turn, signal) => change(signal, () => background.wheel(to, turn, signal)),
        key: (to, stroke, signal) => change(signal, () => background.key(to, stroke, signal)),
        text: (to, text, signal) => change(signal, () => background.text(to, text, signal)),
      },
      capture: {
        screen: (rect, signal) => read(signal, () => capture.screen(rect)),
        window: (id, signal) => read(signal, () => capture.window(id, signal)),
      },
      overlay: {
        show: (name, label, signal) => change(signal, () => overlay.show(name, label)),
        hide: (name, signal) => change(signal, () => overlay.hide(name)),
      },
      presence: createPresence(xSenses(x, tracker), context.log),
      clipboard: {
        getText: (signal) => read(signal, () => clipboard.getText()),
        setText: (text, signal) => change(signal, () => clipboard.setText(text)),
        lend: (text, mayLose, signal) => change(signal, () => clipboard.lend(text, mayLose, signal)),
        restore: (waitMs, signal) => clipboard.restore(waitMs, signal).catch(fail),
        isHeld: (signal) => read(signal, () => clipboard.isHeld()),
      },
    },
    async close() {
      await held.releaseAll();
      await hiding.showAll();
      await SpareKeys.giveBack(x).catch((error) =>
        context.log.debug("Spare keys were not given back", { error: messageOf(error) }),
      );
      x.close();
    },
  };
}
