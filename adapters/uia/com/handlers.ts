/** COM objects that UI Automation calls with its events, from threads of its own. */
import koffi from "koffi";
import { callback } from "../../win32/ffi/bind.js";
import type { Signature } from "../../win32/ffi/declarations.js";
import { GUID, POINTER } from "./calls.js";
import { C, declarations } from "./declarations.js";
import { Element } from "./element.js";
import { stringAt } from "./variants.js";

/** Each of these interfaces has one method of its own. */
const KINDS = {
  automation: "IUIAutomationEventHandler",
  property: "IUIAutomationPropertyChangedEventHandler",
  structure: "IUIAutomationStructureChangedEventHandler",
  notification: "IUIAutomationNotificationEventHandler",
  focus: "IUIAutomationFocusChangedEventHandler",
} as const;

export type EventKind = keyof typeof KINDS;

/** `detail` is the event's, the property's or the kind of change's number. `words` are a notification's. The event's thread waits meanwhile. */
export type Listener = (kind: EventKind, sender: Element | null, detail: number, words?: string) => void;

/** One handler of each kind. */
export type HandlerSet = Record<EventKind, bigint>;

/**
 * An event may still come after its handler has been removed, so handlers are used again but never freed. They
 * therefore count no references, and AddRef and Release can be native functions that do nothing: in JavaScript each
 * would stop the calling thread, perhaps inside a lock, until this one is free.
 */
export class Handlers {
  private readonly kernel32 = koffi.load("kernel32.dll");
  /** Both ignore their arguments, which on 64-bit Windows is safe. One gives a positive number, the other -1. */
  private readonly succeed: bigint = this.kernel32.symbol("GetCurrentProcessId");
  private readonly fail: bigint = this.kernel32.symbol("GetCurrentProcess");
  private readonly vtables = (Object.keys(KINDS) as EventKind[]).map((kind) => ({ kind, vtable: this.vtable(kind) }));
  private readonly listeners = new Map<bigint, Listener>();
  private readonly spare: HandlerSet[] = [];

  constructor() {
    process.on("exit", () => this.silence());
  }

  take(listener: Listener): HandlerSet {
    const set =
      this.spare.shift() ??
      (Object.fromEntries(this.vtables.map(({ kind, vtable }) => [kind, pointers([vtable])])) as HandlerSet);
    for (const handler of Object.values(set)) this.listeners.set(handler, listener);
    return set;
  }

  giveBack(set: HandlerSet): void {
    for (const handler of Object.values(set)) this.listeners.delete(handler);
    this.spare.push(set);
  }

  /** No later event enters JavaScript, which would abort a process that is ending. */
  silence(): void {
    for (const { vtable } of this.vtables) {
      koffi.encode(vtable, POINTER, [this.fail, this.succeed, this.succeed, this.succeed], 4);
    }
  }

  private vtable(kind: EventKind): bigint {
    const iid = GUID[`IID_${KINDS[kind]}`];
    const [, signature]: [number, Signature] = Object.values(declarations.interfaces[KINDS[kind]])[0];
    const query = callback("uint32 (void *, void *, void *)", (self: bigint, wanted: bigint, out: bigint) => {
      const bytes = Buffer.from(koffi.decode(wanted, "uint8", iid.length));
      const known = bytes.equals(iid) || bytes.equals(GUID.IID_IUnknown);
      koffi.encode(out, POINTER, known ? self : null);
      return known ? C.S_OK : C.E_NOINTERFACE;
    });
    const handle = callback(
      signature,
      (self: bigint, sender: bigint | null, detail: number = 0, _: unknown, bstr: bigint | null) => {
        const words = kind === "notification" ? stringAt(bstr) : undefined;
        this.listeners.get(self)?.(kind, sender ? new Element(sender) : null, detail, words);
        return C.S_OK;
      },
    );
    return pointers([query.address, this.succeed, this.succeed, handle.address]);
  }
}

function pointers(values: bigint[]): bigint {
  const memory: bigint = koffi.alloc(POINTER, values.length);
  koffi.encode(memory, POINTER, values, values.length);
  return memory;
}
