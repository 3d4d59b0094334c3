import { asyncScheduler, BehaviorSubject, delay, filter, race, timer } from "rxjs";
import { abortError, DeskError } from "../../../streams/errors.js";
import { APP_DEADLINE_MS, CLIPBOARD_CHARS, type Clipboard } from "../../../streams/ports.js";
import { first, NEVER_ABORTED, sleep } from "../../../streams/wait.js";
import { MessageThread } from "../ffi/message-thread.js";
import { foreground, pidOf } from "../hwnd.js";
import { inTime } from "../patience.js";
import { programOf } from "../window-list.js";
import type { Command, Notice, Offer, Reply, Request } from "./protocol.js";

const RETRY_MS = 15;
const MAX_UNANSWERED = 8;
/** For a thread that began just before the deadline, or has yet to start. */
const REPLY_GRACE_MS = 1000;
/** Some programs open the clipboard twice for one paste. */
const SECOND_LOOK_MS = 100;

function silent(): DeskError {
  const message = "The program that owns the clipboard is not responding. Wait for it, then try again.";
  return new DeskError("unresponsive", message);
}

function requireFitting(text: string): void {
  const problem =
    text.length > CLIPBOARD_CHARS
      ? `text of over ${CLIPBOARD_CHARS} characters`
      : text.includes("\0") && "a NUL character";
  if (!problem) return;
  throw new DeskError("invalid", `The clipboard tool can't handle ${problem}. Use a file instead.`, {
    delivered: "no",
  });
}

export class Win32Clipboard {
  /** The thread is started when it is first used. */
  private thread?: MessageThread<Command, Notice>;
  private readonly unanswered: ((reply: Reply) => void)[] = [];
  /** Who has taken the lent text. Windows tells us of the first only. */
  private readonly fetcher = new BehaviorSubject<"nobody" | "target" | "other">("nobody");

  constructor(private readonly fail: (error: Error) => void) {}

  readonly port: Clipboard = {
    getText: async (signal) => {
      const { text = null } = await this.ask({ kind: "get" }, signal);
      requireFitting(text ?? "");
      return text;
    },
    setText: async (text, signal) => void (await this.offer({ kind: "set", text }, signal)),
    lend: (text, mayLose, signal) => this.offer({ kind: "lend", text, mayLose }, signal),
    restore: async (waitMs, signal) => {
      // If a clipboard manager came first, only time can tell that the target has had its turn.
      const pasted = this.fetcher.pipe(
        filter((who) => who === "target"),
        delay(SECOND_LOOK_MS),
      );
      // An abort only cuts the wait short.
      await first(race(pasted, timer(waitMs)), signal).catch(() => {});
      const { ok } = await this.ask({ kind: "restore" }, NEVER_ABORTED);
      const fetched = this.fetcher.value !== "nobody";
      this.fetcher.next("nobody");
      return { fetched, restored: ok };
    },
  };

  /** Puts back what is still set aside. */
  async close(): Promise<void> {
    await this.thread?.close();
  }

  private async offer(offer: Offer, signal: AbortSignal): Promise<boolean> {
    const { kind, text } = offer;
    requireFitting(text);
    this.fetcher.next("nobody");
    // Lent text stands for typing, and a classic edit control breaks lines only at CR LF.
    const { ok, spared } = await this.ask(
      { ...offer, text: kind === "lend" ? text.replace(/\r?\n/g, "\r\n") : text },
      signal,
    );
    if (ok || spared) return ok;
    const slow = `, or what that holds took over ${APP_DEADLINE_MS / 1000} s to set aside. Copy something smaller, or try again.`;
    const message = `Windows did not take the text for the clipboard${kind === "lend" ? slow : ". Try again."}`;
    throw new DeskError("interrupted", message);
  }

  private async ask(request: Request, signal: AbortSignal): Promise<Extract<Reply, { kind: "done" }>> {
    if (signal.aborted) throw abortError(signal);
    this.thread ??= this.start();
    for (const deadline = Date.now() + APP_DEADLINE_MS; Date.now() < deadline; ) {
      if (this.unanswered.length >= MAX_UNANSWERED) throw silent();
      const replied = new Promise<Reply>((resolve) => this.unanswered.push(resolve));
      this.thread.send({ ...request, deadline });
      // A change that is under way is seen through, so that the caller knows of it.
      const abort = request.kind === "get" ? signal : NEVER_ABORTED;
      const reply = await inTime(replied, silent, abort, deadline + REPLY_GRACE_MS - Date.now());
      if (reply.kind === "done") return reply;
      await sleep(RETRY_MS, asyncScheduler, signal);
    }
    throw new DeskError("unresponsive", "Another program keeps the clipboard open. Try again in a moment.", {
      delivered: "no",
    });
  }

  private start(): MessageThread<Command, Notice> {
    const thread = new MessageThread<Command, Notice>(new URL("./thread.js", import.meta.url), this.fail);
    thread.notices$.subscribe((notice) => {
      if (notice.kind !== "fetched") this.unanswered.shift()?.(notice);
      // Many programs open the clipboard without naming a window.
      else this.fetcher.next([0, programOf(foreground())].includes(pidOf(notice.by)) ? "target" : "other");
    });
    return thread;
  }
}
