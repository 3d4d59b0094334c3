/** The UI Automation object, set up once, with the requests and conditions that all reads share. */
import { DeskError } from "../../../streams/errors.js";
import type { Point } from "../../../streams/model.js";
import { APP_DEADLINE_MS } from "../../../streams/ports.js";
import type { Turn } from "../lane.js";
import { COM, create, failed, fetch, GUID, hex, type Method, ole32, releaseAll } from "./calls.js";
import { C } from "./declarations.js";
import { Element } from "./element.js";
import { type ControlType, PROPERTY, type Property, TYPE } from "./ids.js";
import { integerVariant } from "./variants.js";

const { IUIAutomation2: automation, IUIAutomation6, IUIAutomationCacheRequest, IUIAutomationTreeWalker } = COM;

/** Enough to decide whether a child is listed. */
const LISTED: Property[] = ["RuntimeId", "ControlType", "NativeWindowHandle", "IsOffscreen", "SizeOfSet"];

/**
 * A value is asked for only once its field is known to hold no secret. A label is a second element for the provider
 * to find, and a failure in that can fail the whole request.
 */
const NOT_IN_BULK: Property[] = [
  "ValueValue",
  "SpreadsheetItemFormula",
  "LabeledBy",
  "ControllerFor",
  "ProcessId",
  "ScrollHorizontalScrollPercent",
];

const REQUESTS = {
  listed: LISTED,
  full: (Object.keys(PROPERTY) as Property[]).filter((property) => !NOT_IN_BULK.includes(property)),
  sender: ["RuntimeId", "ProcessId", "FrameworkId"],
  /** What a list tells of an item that it has not made. */
  item: ["RuntimeId", "ControlType", "NativeWindowHandle", "FrameworkId", "Name", "SelectionItemIsSelected"],
  name: ["Name", "IsPassword"],
  toast: ["Name", "AutomationId", "ClassName"],
  label: ["LabeledBy"],
  controlled: ["ControllerFor"],
  value: ["RuntimeId", "ValueValue"],
  entry: ["ValueValue", "SpreadsheetItemFormula"],
  place: ["RuntimeId", "BoundingRectangle"],
  withChildren: ["RuntimeId"],
} satisfies Record<string, Property[]>;

/** Types that come in numbers and seldom have many children, so that one call may look below them all. */
export const SMALL_TYPES: readonly ControlType[] = [
  "Text",
  "Hyperlink",
  "Image",
  "Button",
  "Group",
  "ListItem",
  "TreeItem",
  "DataItem",
  "HeaderItem",
  "MenuItem",
  "TabItem",
];

export type Neighbour = "Parent" | "FirstChild" | "NextSibling" | "PreviousSibling";

export class Client {
  /** The same in the raw view. The control view lacks a page's plain containers, and so where its blocks end. */
  readonly raw: Client;
  /** What a text range gives for an attribute that differs within it. */
  readonly mixed: bigint | null;
  readonly requests: Record<keyof typeof REQUESTS, bigint>;
  readonly anything: bigint;
  /** Matches SMALL_TYPES. Null where a request can't take in an element's children. */
  readonly small: bigint | null;
  /** The same object as IUIAutomation6, from Windows 10 1809 on. */
  readonly newer: bigint | null;
  private readonly walker: bigint | null;
  private readonly owned: bigint[] = [];
  private firstCall: Promise<void> | undefined;

  /** From here on the pool's threads, which join no apartment themselves, are in the multithreaded one. */
  static create(): Client {
    const out: [bigint | null] = [null];
    let result = ole32.CoInitializeEx(null, C.COINIT_MULTITHREADED);
    const { CLSID_CUIAutomation8: type, IID_IUIAutomation2: face } = GUID;
    if (!failed(result)) result = ole32.CoCreateInstance(type, null, C.CLSCTX_INPROC_SERVER, face, out);
    if (!failed(result) && out[0]) return new Client(out[0]);
    throw new DeskError("unsupported", `UI Automation did not start (${hex(result)}). It needs Windows 10 or later.`);
  }

  private constructor(
    readonly pointer: bigint,
    private readonly isRaw: boolean = false,
  ) {
    automation.put_ConnectionTimeout(pointer, APP_DEADLINE_MS);
    automation.put_TransactionTimeout(pointer, APP_DEADLINE_MS);
    // Otherwise every pattern takes the focus from the person first.
    automation.put_AutoSetFocus(pointer, 0);
    this.newer = this.make(COM.IUnknown.QueryInterface, GUID.IID_IUIAutomation6);
    if (this.newer) {
      IUIAutomation6.put_CoalesceEvents(this.newer, C.CoalesceEventsOptions_Enabled);
      IUIAutomation6.put_ConnectionRecoveryBehavior(this.newer, C.ConnectionRecoveryBehaviorOptions_Enabled);
    }
    this.anything = this.need(automation.CreateTrueCondition);
    const requests = Object.entries(REQUESTS).map(([name, properties]) => [name, this.request(properties)]);
    this.requests = Object.fromEntries(requests);
    this.walker = this.make(isRaw ? automation.get_RawViewWalker : automation.get_ControlViewWalker);
    this.mixed = this.make(automation.get_ReservedMixedAttributeValue);
    const scope = C.TreeScope_Element | C.TreeScope_Children;
    this.small = failed(IUIAutomationCacheRequest.put_TreeScope(this.requests.withChildren, scope))
      ? null
      : SMALL_TYPES.map((type) =>
          this.make(automation.CreatePropertyCondition, PROPERTY.ControlType, integerVariant(TYPE[type])),
        ).reduce((either, or) => either && or && this.make(automation.CreateOrCondition, either, or));
    this.raw = isRaw ? this : new Client(pointer, true);
  }

  get canStep(): boolean {
    return this.walker !== null;
  }

  /** Gives the element above all windows. The caller owns the reference. */
  async desktop(): Promise<bigint | null> {
    const out: [bigint | null] = [null];
    return failed(await automation.GetRootElement.async(this.pointer, out)) ? null : out[0];
  }

  async elementOf(turn: Turn, hwnd: number): Promise<Element | null> {
    // UI Automation sets itself up in a process's first call, and fails any other that comes meanwhile.
    this.firstCall ??= this.desktop().then((desktop) => releaseAll(desktop ? [desktop] : []));
    await turn.watch(this.firstCall);
    const pointer = await fetch(turn, automation.ElementFromHandle, this.pointer, hwnd);
    return pointer ? new Element(pointer).update(turn, this.requests.full) : null;
  }

  /** What is on top at a point of the screen, in whichever window. It has only its id. */
  async elementAt(turn: Turn, { x, y }: Point): Promise<Element | null> {
    const call = automation.ElementFromPointBuildCache;
    const pointer = await fetch(turn, call, this.pointer, { x, y }, this.requests.sender);
    return pointer ? new Element(pointer) : null;
  }

  /** Gives an element's neighbour in this client's view. */
  async step(turn: Turn, from: Element, step: Neighbour, request: bigint): Promise<Element | null> {
    const call = IUIAutomationTreeWalker[`Get${step}ElementBuildCache`];
    const pointer = this.walker && (await fetch(turn, call, this.walker, from.pointer, request));
    return pointer ? new Element(pointer) : null;
  }

  close(): Promise<void> {
    return releaseAll([...this.owned, ...this.raw.owned, this.pointer]);
  }

  private request(properties: Property[]): bigint {
    const request = this.need(automation.CreateCacheRequest);
    if (this.isRaw) IUIAutomationCacheRequest.put_TreeFilter(request, this.anything);
    // An older Windows refuses the newer properties, which then read as unsupported.
    for (const property of properties) IUIAutomationCacheRequest.AddProperty(request, PROPERTY[property]);
    return request;
  }

  private make(call: Method, ...args: unknown[]): bigint | null {
    const made = create(call, this.pointer, ...args);
    if (made) this.owned.push(made);
    return made;
  }

  private need(call: Method): bigint {
    const made = this.make(call);
    if (made) return made;
    throw new DeskError("unsupported", "This system's UI Automation is incomplete. It needs Windows 10 or later.");
  }
}
