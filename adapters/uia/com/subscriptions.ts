/** Adds and removes event handlers, one call at a time in the whole process. */
import { OneAtATime } from "../../../streams/one-at-a-time.js";
import type { Log } from "../../../streams/ports.js";
import { declined, failed, hex, releaseAll, timedOut } from "./calls.js";
import type { Client } from "./client.js";
import { C } from "./declarations.js";
import type { Element } from "./element.js";
import type { HandlerMethod } from "./handler-thread.js";
import { type HandlerSet, Handlers, type Listener } from "./handlers.js";
import { EVENT, PROPERTY } from "./ids.js";
import { Registrar } from "./registrar.js";

/** Windows 10 and 11 call it NormalToastView, PriorityToastView or FlexibleToastView. */
const TOAST = /ToastView\b/;

const WATCHED = [
  PROPERTY.Name,
  PROPERTY.IsEnabled,
  PROPERTY.IsOffscreen,
  PROPERTY.HelpText,
  PROPERTY.FullDescription,
  PROPERTY.ClassName,
  PROPERTY.AriaProperties,
  PROPERTY.IsRequiredForForm,
  PROPERTY.IsDataValidForForm,
  PROPERTY.ValueValue,
  PROPERTY.ValueIsReadOnly,
  PROPERTY.RangeValueValue,
  PROPERTY.ToggleToggleState,
  PROPERTY.ExpandCollapseExpandCollapseState,
  PROPERTY.SelectionItemIsSelected,
  PROPERTY.ScrollVerticalScrollPercent,
  PROPERTY.ScrollHorizontalScrollPercent,
];

/** `partial`: this system lacks some kinds of event. `failed`: another try may do better. */
export type Coverage = "full" | "partial" | "failed";

export interface Subscription {
  ready: Promise<Coverage>;
  cancel(): Promise<void>;
}

type Call = [HandlerMethod, ...unknown[]];
interface Registration {
  add: Call;
  remove: Call;
}

export class Subscriptions {
  private readonly handlers = new Handlers();
  private readonly listeners = new Set<Listener>();
  /** Focus events can't be had for one window alone, so all windows share a handler. */
  private readonly focus = this.handlers.take((...event) => {
    for (const listener of this.listeners) listener(...event);
  }).focus;
  private hasFocus = false;
  /** Gets the words of each toast, while any window is listened to. */
  onToast: (text: string) => void = () => {};
  private readonly toasts = this.handlers.take((_, sender) => {
    if (sender && TOAST.test(`${sender.string("AutomationId")} ${sender.string("ClassName")}`))
      this.onToast(sender.string("Name"));
  }).automation;
  /** The desktop's element, while `toasts` listens to it. */
  private desktop: bigint | null = null;
  /** It holds at most one step for each subscription, and a cancelled one adds nothing more. */
  private readonly steps = new OneAtATime();
  private readonly registrar: Registrar;

  constructor(
    private readonly client: Client,
    private readonly log: Log,
  ) {
    this.registrar = new Registrar(log);
  }

  /** Listens to `root` and its descendants, and to the focus anywhere. */
  subscribe(root: Element, options: { text: boolean }, listener: Listener): Subscription {
    root.keep();
    this.listeners.add(listener);
    const handlers = this.handlers.take((...event) => {
      if (this.listeners.has(listener)) listener(...event);
    });
    const added: Call[] = [];
    const extras: Call[] = [];
    const ready = this.steps.run(async () => {
      let coverage: Coverage = "full";
      for (const { add, remove } of this.registrations(root.pointer, handlers, options.text)) {
        if (!this.listeners.has(listener)) return "failed";
        const result = await this.call(add);
        // One that ran out of time may be in place all the same.
        if (!failed(result) || timedOut(result)) added.push(remove);
        if (timedOut(result)) return "failed";
        if (!failed(result)) continue;
        if (!declined(result) && result !== C.E_INVALIDARG) coverage = "failed";
        else if (coverage === "full") coverage = "partial";
      }
      // A terminal announces all that it prints, the echo of keys too. The mirror needs neither of these two.
      if (options.text) await this.hearNotifications(root.pointer, handlers.notification, extras);
      await this.followToasts();
      return (await this.followFocus()) ? coverage : "failed";
    });
    const cancel = async (): Promise<void> => {
      this.listeners.delete(listener);
      await ready;
      // A removal can take many seconds after windows have come and gone, so new subscriptions get in between them.
      for (const remove of added) await this.steps.run(() => this.call(remove));
      for (const remove of extras) await this.steps.run(() => this.call(remove, this.client.newer as bigint));
      this.handlers.giveBack(handlers);
      await this.steps.run(() => this.followToasts().then(() => this.followFocus()));
      await releaseAll([root.pointer]);
    };
    return { ready, cancel };
  }

  /** Adds the shared handler anew, along with the next subscription. */
  renewFocus(): void {
    void this.steps.run(() => this.followFocus(false));
  }

  async close(): Promise<void> {
    this.handlers.silence();
    await this.steps.run(async () => {
      if (this.registrar.isStarted) await this.call(["RemoveAllEventHandlers"]);
      await this.registrar.close();
    });
  }

  private registrations(root: bigint, handlers: HandlerSet, text: boolean): Registration[] {
    // A sender may be one of a page's plain containers, which only the raw view has.
    const where = [root, C.TreeScope_Subtree, this.client.raw.requests.sender];
    const watched = [WATCHED, WATCHED.length];
    const events = Object.values(EVENT).filter((event) => text || event !== EVENT.Text_TextChanged);
    return [
      {
        add: ["AddStructureChangedEventHandler", ...where, handlers.structure],
        remove: ["RemoveStructureChangedEventHandler", root, handlers.structure],
      },
      {
        add: ["AddPropertyChangedEventHandlerNativeArray", ...where, handlers.property, ...watched],
        remove: ["RemovePropertyChangedEventHandler", root, handlers.property],
      },
      ...events.map(
        (event): Registration => ({
          add: ["AddAutomationEventHandler", event, ...where, handlers.automation],
          remove: ["RemoveAutomationEventHandler", event, root, handlers.automation],
        }),
      ),
    ];
  }

  private async hearNotifications(root: bigint, handler: bigint, removals: Call[]): Promise<void> {
    const { newer, requests } = this.client;
    if (!newer) return;
    const add: Call = ["AddNotificationEventHandler", root, C.TreeScope_Subtree, requests.sender, handler];
    const result = await this.call(add, newer);
    if (!failed(result) || timedOut(result)) removals.push(["RemoveNotificationEventHandler", root, handler]);
  }

  /** A toast is a window of the shell's, whose name says all that it shows. */
  private async followToasts(): Promise<void> {
    const [event, wanted] = [EVENT.Window_WindowOpened, this.listeners.size > 0];
    if (wanted === (this.desktop !== null)) return;
    if (this.desktop) {
      await this.call(["RemoveAutomationEventHandler", event, this.desktop, this.toasts]);
      await releaseAll([this.desktop]);
      this.desktop = null;
      return;
    }
    this.desktop = await this.client.desktop();
    if (!this.desktop) return;
    const where = [this.desktop, C.TreeScope_Subtree, this.client.requests.toast];
    await this.call(["AddAutomationEventHandler", event, ...where, this.toasts]);
  }

  /** With a focus handler, every application that gets the focus is asked about it. So none is kept in vain. */
  private async followFocus(wanted: boolean = this.listeners.size > 0): Promise<boolean> {
    if (wanted === this.hasFocus) return true;
    const result = await this.call(
      wanted
        ? ["AddFocusChangedEventHandler", this.client.requests.sender, this.focus]
        : ["RemoveFocusChangedEventHandler", this.focus],
    );
    this.hasFocus = wanted && !failed(result);
    return !failed(result);
  }

  private async call([method, ...args]: Call, self: bigint = this.client.pointer): Promise<number> {
    const result = await this.registrar.call([method, self, ...args]);
    if (failed(result) && !declined(result)) this.log.debug("An event handler was refused", { result: hex(result) });
    return result;
  }
}
