import { setTimeout as delay } from "node:timers/promises";
import koffi from "koffi";
import {
  concatMap,
  defer,
  filter,
  finalize,
  firstValueFrom,
  type Observable,
  Subject,
  takeUntil,
  tap,
  timer,
} from "rxjs";
import { DeskError } from "../../../streams/errors.js";
import type { Rect } from "../../../streams/model.js";
import { OneAtATime } from "../../../streams/one-at-a-time.js";
import type { Bitmap, Log, Notifier, Overlay, PersonInput, Presence } from "../../../streams/ports.js";
import { createPresence, type Senses } from "../../presence.js";
import { pictureOnceGone, type Take } from "../../veil.js";
import { kernel32, user32 } from "../api/input.js";
import { MessageThread } from "../ffi/message-thread.js";
import { listMonitors } from "../monitors.js";
import { lastSent } from "../send-input.js";
import { sessionObstacle } from "../session.js";
import type { Command, Listening, Notice } from "./protocol.js";

/** A thread that has died shows no label, and gives no answer. */
const ANSWER_MS = 2000;
/** For the screen to show that a label has gone. */
const FRAME_MS = 50;

async function idleMs(): Promise<number> {
  const info = { cbSize: koffi.sizeof("LASTINPUTINFO"), dwTime: 0 };
  user32.GetLastInputInfo(info);
  return (kernel32.GetTickCount() - info.dwTime) >>> 0;
}

/** The overlay, notifications and the person's presence. Their thread starts at first use, and its death fails no other port. */
export class Companion {
  readonly presence: Presence;
  readonly overlay: Overlay = {
    show: (name, label) =>
      this.turns.run(() => {
        const monitor = listMonitors().find(({ primary }) => primary);
        if (monitor) this.send({ kind: "show", name, label, monitor });
        if (monitor && label.unpictured) this.unpictured.add(name);
      }),
    hide: (name) =>
      this.turns.run(() => {
        this.unpictured.delete(name);
        this.thread?.send({ kind: "hide", name });
      }),
  };
  readonly notifier: Notifier = {
    notify: (notice) =>
      this.turns.run(async () => {
        const answer = this.answer((each) => each === "notified" || each === "unnotified");
        this.send({ kind: "notify", ...notice });
        if ((await answer) === "notified") return;
        throw new DeskError("unsupported", "Windows took no notification. Check that the taskbar is running.");
      }),
  };
  /** No label comes or goes while a picture is taken without it. */
  private readonly turns = new OneAtATime();
  private readonly unpictured = new Set<string>();
  private readonly notices = new Subject<Notice>();
  private thread: MessageThread<Command, Notice> | undefined;

  constructor(private readonly log: Log) {
    const senses: Senses = {
      input$: this.listen("signs").pipe(
        filter((notice) => notice === "ready" || notice === "key" || notice === "pointer" || notice === "escape"),
      ),
      details$: this.listen("details").pipe(
        concatMap((notice): PersonInput[] => {
          if (notice === "ready") return [{ kind: notice }];
          return typeof notice === "object" && "kind" in notice ? [notice] : [];
        }),
      ),
      lockHints$: this.notices.pipe(filter((notice) => notice === "session")),
      isLocked: async () => sessionObstacle() !== undefined,
      idleMs,
      sentAt: lastSent,
    };
    this.presence = createPresence(senses, log);
  }

  /** Takes a picture of the screen. A label that Windows won't leave out of it steps aside meanwhile. */
  withoutLabels(area: Rect, take: Take): Promise<Bitmap> {
    return this.turns.run(async () => {
      if (this.unpictured.size === 0) return take(area);
      const answer = this.answer((notice) => Array.isArray(notice));
      this.send({ kind: "veil" });
      try {
        const labels = (await answer) ?? [];
        return await (labels.length > 0 ? pictureOnceGone(labels, area, take, delay(FRAME_MS)) : take(area));
      } finally {
        this.send({ kind: "unveil" });
      }
    });
  }

  async close(): Promise<void> {
    await this.thread?.close();
  }

  private answer<T extends Notice>(isIt: (notice: Notice) => notice is T): Promise<T | undefined> {
    return firstValueFrom(this.notices.pipe(filter(isIt), takeUntil(timer(ANSWER_MS))), { defaultValue: undefined });
  }

  private listen(to: Listening): Observable<Notice> {
    const listened = (): Observable<Notice> => {
      this.send({ kind: "listen", to, on: true });
      return this.notices.pipe(finalize(() => this.send({ kind: "listen", to, on: false })));
    };
    return defer(listened).pipe(
      tap((notice) => {
        if (notice === "refused") throw new Error("Windows refused to report raw input.");
      }),
    );
  }

  private send(command: Command): void {
    if (!this.thread) {
      const died = (error: Error): void =>
        this.log.warn("The badge and Escape have stopped working. Run `deskwatch stop`.", { cause: error.message });
      this.thread = new MessageThread(new URL("./thread.js", import.meta.url), died);
      this.thread.notices$.subscribe((notice) => this.notices.next(notice));
    }
    this.thread.send(command);
  }
}
