import type { Rect } from "../../../streams/model.js";
import type { Turn } from "../lane.js";
import { borrow, COM, failed, fetch, GUID, members } from "./calls.js";
import { C } from "./declarations.js";
import { type ControlType, PATTERN, type Pattern, PROPERTY, type Property, TYPE } from "./ids.js";
import { emptyVariant, takeObject, takeVariant, type Value } from "./variants.js";

const { IUIAutomationElement: methods, IUIAutomationElementArray, IUnknown } = COM;
const TYPE_NAMES = new Map(Object.entries(TYPE).map(([name, id]) => [id as number, name as ControlType]));
const scratch = emptyVariant();

/**
 * An element with the properties that its cache request fetched. Reading those stays in this process. It is valid for
 * the turn or the event that gave it, or from `keep` to `letGo`.
 */
export class Element {
  private readonly known = new Map<Property, Value>();

  constructor(readonly pointer: bigint) {}

  static all(turn: Turn, array: bigint | null): Element[] {
    return array ? members(turn, IUIAutomationElementArray, array).map((pointer) => new Element(pointer)) : [];
  }

  /** Undefined if the provider lacks it, which for a pattern's property means that it lacks the pattern. */
  get(property: Property): Value {
    if (!this.known.has(property)) this.known.set(property, this.load(property) ? takeVariant(scratch) : undefined);
    return this.known.get(property);
  }

  is(property: Property): boolean {
    return this.get(property) === true;
  }

  string(property: Property): string {
    const value = this.get(property);
    return typeof value === "string" ? value : "";
  }

  number(property: Property): number | undefined {
    const value = this.get(property);
    return typeof value === "number" && Number.isFinite(value) ? value : undefined;
  }

  /** Gives the runtime id, which is empty if the provider has none. */
  get id(): string {
    const parts = this.get("RuntimeId");
    return Array.isArray(parts) ? parts.join(".") : "";
  }

  /** Whether its cache can be read at all. */
  get readable(): boolean {
    const loaded = this.load("RuntimeId");
    if (loaded) takeVariant(scratch);
    return loaded;
  }

  get type(): ControlType {
    return TYPE_NAMES.get(this.number("ControlType") ?? 0) ?? "Custom";
  }

  /** Gives the element's window handle, or 0 unless it is a window of its own. */
  get hwnd(): number {
    return this.number("NativeWindowHandle") ?? 0;
  }

  get rect(): Rect | null {
    const box = this.get("BoundingRectangle");
    if (!Array.isArray(box) || !box.every(Number.isFinite)) return null;
    const [x = 0, y = 0, width = 0, height = 0] = box.map(Math.round);
    return width > 0 && height > 0 ? { x, y, width, height } : null;
  }

  /** What the `label` request found. It has no properties yet. */
  label(turn: Turn): Element | null {
    const label = this.object(turn, "LabeledBy", GUID.IID_IUIAutomationElement);
    return label ? new Element(label) : null;
  }

  /** What the `controlled` request found. They have no properties yet. */
  controlled(turn: Turn): Element[] {
    return Element.all(turn, this.object(turn, "ControllerFor", GUID.IID_IUIAutomationElementArray));
  }

  /** Whether a request that took in its children found none. */
  childless(turn: Turn): boolean {
    const out: [bigint | null] = [null];
    if (failed(methods.GetCachedChildren(this.pointer, out))) return false;
    const length: [number] = [0];
    if (!out[0]) return true;
    turn.borrowed.push(out[0]);
    return !failed(IUIAutomationElementArray.get_Length(out[0], length)) && length[0] === 0;
  }

  /** Gives the same element with fresh properties. */
  async update(turn: Turn, request: bigint): Promise<Element | null> {
    const pointer = await fetch(turn, methods.BuildUpdatedCache, this.pointer, request);
    return pointer ? new Element(pointer) : null;
  }

  /** In the view that is the request's filter. Undefined if the provider failed. */
  async children(turn: Turn, condition: bigint, request: bigint): Promise<Element[] | undefined> {
    const array = await fetch(turn, methods.FindAllBuildCache, this.pointer, C.TreeScope_Children, condition, request);
    return array === undefined ? undefined : Element.all(turn, array);
  }

  async pattern(turn: Turn, name: Pattern): Promise<bigint | null> {
    const iid = GUID[`IID_IUIAutomation${name}Pattern`];
    return (await fetch(turn, methods.GetCurrentPatternAs, this.pointer, PATTERN[name], iid)) ?? null;
  }

  keep(): this {
    IUnknown.AddRef(this.pointer);
    return this;
  }

  letGo(turn: Turn): void {
    turn.borrowed.push(this.pointer);
  }

  private object(turn: Turn, property: Property, face: Buffer): bigint | null {
    const object = this.load(property) && takeObject(turn, scratch);
    return object ? borrow(turn, IUnknown.QueryInterface, object, face) : null;
  }

  private load(property: Property): boolean {
    scratch.fill(0);
    return !failed(methods.GetCachedPropertyValueEx(this.pointer, PROPERTY[property], 1, scratch));
  }
}
