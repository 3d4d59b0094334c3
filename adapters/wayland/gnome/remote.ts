/**
 * Mutter's remote desktop, which presses keys and buttons. GNOME shows a session in its top bar, where the person can stop it,
 * and lets go of all that a session holds when that ends. So one is open only while it is used.
 */
import { filter, type Observable, Subject } from "rxjs";
import { DeskError, messageOf } from "../../../streams/errors.js";
import type { Link } from "../../atspi/bus.js";
import { type Address, call, property, signalsOf } from "../bus.js";
import { locked, unsupported } from "../compositor.js";

const NAME = "org.gnome.Mutter.RemoteDesktop";
const REMOTE = { destination: NAME, path: "/org/gnome/Mutter/RemoteDesktop", interface: NAME };
/** A session ends this long after its last input, if it holds nothing down. */
const IDLE_MS = 10_000;
/** After the person has stopped a session, no other begins for this long. */
const REFUSED_MS = 60_000;
/**
 * A button's press waits this long to go out together with its release. Mutter stamps each as it gets to it, so a slow frame
 * between them would make a click a long press, after which GTK closes the menu that it has opened.
 */
const PAIRING_MS = 30;

export class Remote {
  /** The person has stopped the session. */
  readonly stops$ = new Subject<void>();
  /** When we last sent input, by `performance.now`. */
  sentAt = -Infinity;
  private session: Promise<Address> | undefined;
  private path: string | undefined;
  private stoppedAt = -Infinity;
  private readonly down = new Set<string>();
  private idling: NodeJS.Timeout | undefined;
  private unsent: { session: Address; button: number; timer: NodeJS.Timeout } | undefined;

  static async open(bus: Link, shell: string, isLocked: () => Promise<boolean>): Promise<Remote> {
    return new Remote(bus, await signalsOf(bus, shell, "Closed"), isLocked);
  }

  private constructor(
    private readonly bus: Link,
    closed$: Observable<{ path?: string }>,
    private readonly isLocked: () => Promise<boolean>,
  ) {
    closed$.pipe(filter(({ path }) => path === this.path)).subscribe(() => {
      this.forget();
      this.stoppedAt = performance.now();
      this.stops$.next();
      // GNOME also ends it when the screen is locked.
      const forgive = (isLock: boolean): void => {
        if (isLock) this.stoppedAt = -Infinity;
      };
      isLocked().then(forgive, () => {});
    });
  }

  /** Rejects as `blocked` while no input may be sent. */
  async guard(): Promise<void> {
    if (await this.isLocked()) throw locked();
    if (performance.now() - this.stoppedAt >= REFUSED_MS) return;
    const message =
      "The person has stopped remote control in GNOME's top bar, so there is no real input for a minute. Ask them.";
    throw new DeskError("blocked", message, { delivered: "no" });
  }

  /** `kind` is `KeyboardKeysym`, `KeyboardKeycode` or `PointerButton`. Releasing what is not down sends nothing. */
  async press(kind: string, code: number, down: boolean): Promise<void> {
    const name = `${kind} ${code}`;
    if (!down && !this.down.delete(name)) return;
    const isButton = kind === "PointerButton";
    if (down) {
      await this.flush();
      const session = await this.started();
      // A press that is not answered in time may land all the same.
      this.down.add(name);
      if (isButton) {
        // If Mutter doesn't take it, the release fails too.
        const timer = setTimeout(() => this.flush().catch(() => {}), PAIRING_MS);
        this.unsent = { session, button: code, timer };
        return;
      }
    }
    await this.send(kind, isButton ? "ib" : "ub", code, down);
  }

  /** Sends the press that waits for its release, if there is one. */
  async flush(): Promise<void> {
    if (!this.unsent) return;
    const { session, button, timer } = this.unsent;
    clearTimeout(timer);
    this.unsent = undefined;
    await this.notify(session, "PointerButton", "ib", [button, true]);
  }

  /** Both go out together, so that a stall of ours makes no key repeat. */
  async tap(kind: string, code: number): Promise<void> {
    await this.started();
    await Promise.all([true, false].map((down) => this.send(kind, "ub", code, down)));
  }

  async send(kind: string, signature: string, ...body: unknown[]): Promise<void> {
    const session = await this.started();
    await Promise.all([this.flush(), this.notify(session, kind, signature, body)]);
  }

  async isOn(lock: "CapsLock" | "NumLock"): Promise<boolean> {
    return property<boolean>(this.bus, await this.started(), `${lock}State`);
  }

  /** Opens a session unless one is open, and keeps it for another while. */
  started(): Promise<Address> {
    clearTimeout(this.idling);
    this.idling = setTimeout(() => void (this.down.size > 0 ? this.started() : this.stop()), IDLE_MS).unref();
    this.session ??= this.start().catch((error) => {
      this.forget();
      throw error;
    });
    return this.session;
  }

  async stop(): Promise<void> {
    const { session } = this;
    this.forget();
    const address = await session?.catch(() => undefined);
    if (!address) return;
    // A session that was still starting has noted its path since, and its end would pass for the person's stop.
    if (this.path === address.path) this.path = undefined;
    await call(this.bus, address, "Stop").catch(() => {});
  }

  private async notify(session: Address, kind: string, signature: string, body: unknown[]): Promise<void> {
    this.sentAt = performance.now();
    await call(this.bus, session, `Notify${kind}`, signature, ...body).catch(async (cause) => {
      await this.guard();
      throw new DeskError("interrupted", `GNOME took no input (${messageOf(cause)}). Look, then try again.`, { cause });
    });
    this.sentAt = performance.now();
  }

  private async start(): Promise<Address> {
    await this.guard();
    try {
      this.path = await call<string>(this.bus, REMOTE, "CreateSession");
      const session = { destination: NAME, path: this.path, interface: `${NAME}.Session` };
      await call(this.bus, session, "Start");
      return session;
    } catch (error) {
      throw unsupported(`GNOME allows no remote control (${messageOf(error)}). Use act, or launch with isolated.`);
    }
  }

  private forget(): void {
    clearTimeout(this.idling);
    clearTimeout(this.unsent?.timer);
    [this.session, this.path, this.unsent] = [undefined, undefined, undefined];
    this.down.clear();
  }
}
