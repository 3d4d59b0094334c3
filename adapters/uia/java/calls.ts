/** What one turn can ask of a JVM's objects. Every reference that it gives is released after the turn. */
import type { Point, Rect } from "../../../streams/model.js";
import type { Selection } from "../../../streams/system.js";
import { unlessEmpty } from "../hwnd.js";
import type { Turn } from "../lane.js";
import type { Jvm } from "./jvm.js";
import { J, type Package, type Ref, type Request } from "./packages.js";
import { withoutMarkup } from "./roles.js";

/** The bridge leaves the last two places of a full buffer to its terminator. */
const TEXT_CHUNK = J.MAX_BUFFER_SIZE - 2;
export const MAX_SET_CHARS = J.MAX_STRING_SIZE - 1;

export interface Info {
  name: string;
  description: string;
  /** The role and the states are Java's English words, less their spaces. */
  role: string;
  states: ReadonlySet<string>;
  index: number;
  count: number;
  /** In Java's pixels. It is null for what is not on the screen. */
  rect: Rect | null;
  /** A column's title has no other true measure. */
  width: number;
  hasAction: boolean;
}

export interface TableInfo {
  table: Ref;
  rows: number;
  columns: number;
}

export class Calls {
  constructor(
    readonly jvm: Jvm,
    readonly turn: Turn,
    private readonly hwnd: number,
  ) {}

  async root(): Promise<Ref> {
    return this.given(this.ask("GetAccessibleContextFromHWND", { window: this.hwnd }));
  }

  /** Null if Java threw on the way, or the object has no role. It costs about 20 turns of the program's event queue. */
  async info(AccessibleContext: Ref): Promise<Info | null> {
    if (!AccessibleContext) return null;
    const info = (await this.ask("GetAccessibleContextInfo", { AccessibleContext })).rAccessibleContextInfo;
    const { x, y, width, height } = info;
    if (!info.role_en_US) return null;
    return {
      name: withoutMarkup(info.name),
      description: withoutMarkup(info.description),
      role: info.role_en_US.replaceAll(" ", ""),
      states: new Set(info.states_en_US.replaceAll(" ", "").split(",")),
      index: info.indexInParent,
      count: info.childrenCount,
      rect: unlessEmpty({ x, y, width, height }),
      width,
      hasAction: info.accessibleAction !== 0,
    };
  }

  /** Its name, else its description, else what a label beside it says. With a name, this costs far less than `info`. */
  async wording(accessibleContext: Ref): Promise<string> {
    const { rName } = await this.ask("GetVirtualAccessibleName", { accessibleContext, len: MAX_SET_CHARS });
    return withoutMarkup(rName);
  }

  /** An icon that was loaded from a file is described by its address, unless the program says more. */
  async icon(accessibleContext: Ref): Promise<string> {
    return (
      (await this.ask("GetAccessibleIcons", { accessibleContext })).rAccessibleIcons.iconInfo[0]?.description ?? ""
    );
  }

  child(AccessibleContext: Ref, childIndex: number): Promise<Ref> {
    return this.given(this.ask("GetAccessibleChildFromContext", { AccessibleContext, childIndex }));
  }

  parent(AccessibleContext: Ref): Promise<Ref> {
    return this.given(this.ask("GetAccessibleParentFromContext", { AccessibleContext }));
  }

  /** Java knows of none until the pointer has been over one of its windows. */
  at(AccessibleContext: Ref, { x, y }: Point): Promise<Ref> {
    return this.given(this.ask("GetAccessibleContextAt", { AccessibleContext, x, y }));
  }

  /** Java walks all the descendants before this one, and then again for each one after it. */
  async visibleFrom(accessibleContext: Ref, startIndex: number): Promise<Ref[]> {
    const { rVisibleChildrenInfo: found } = await this.ask("GetVisibleChildren", { accessibleContext, startIndex });
    return Array.from(found.children.slice(0, found.returnedChildrenCount), (ref) => this.jvm.spend(Number(ref)));
  }

  async isSame(obj1: Ref, obj2: Ref): Promise<boolean> {
    return (await this.ask("IsSameObject", { obj1, obj2 })).rResult !== 0;
  }

  /** The cheapest request that goes through the program's event queue. */
  async ping(accessibleContext: Ref): Promise<void> {
    await this.ask("GetObjectDepth", { accessibleContext });
  }

  /** Undefined if it has no such number. */
  async number(AccessibleContext: Ref, which: "Current" | "Minimum" | "Maximum"): Promise<number | undefined> {
    const number = Number.parseFloat(
      (await this.ask(`Get${which}AccessibleValueFromContext`, { AccessibleContext })).rValue,
    );
    return Number.isFinite(number) ? number : undefined;
  }

  async text(AccessibleContext: Ref, maxChars: number): Promise<{ text: string; length: number }> {
    const length = Math.max(0, (await this.ask("GetAccessibleTextInfo", { AccessibleContext })).rTextInfo.charCount);
    const wanted = Math.min(length, maxChars);
    let text = "";
    for (let start = 0; start < wanted; start += TEXT_CHUNK) {
      // The range includes its end.
      const end = Math.min(wanted, start + TEXT_CHUNK) - 1;
      text += (await this.ask("GetAccessibleTextRange", { AccessibleContext, start, end })).rText;
    }
    return { text, length };
  }

  async selectedText(AccessibleContext: Ref): Promise<Selection> {
    const { rTextSelectionItemsInfo: ends } = await this.ask("GetAccessibleTextSelectionInfo", { AccessibleContext });
    return { start: ends.selectionStartIndex, end: ends.selectionEndIndex };
  }

  selectedChild(AccessibleContext: Ref): Promise<Ref> {
    return this.given(this.ask("GetAccessibleSelectionFromContext", { AccessibleContext, index: 0 }));
  }

  async isSelected(AccessibleContext: Ref, index: number): Promise<boolean> {
    return (await this.ask("IsAccessibleChildSelectedFromContext", { AccessibleContext, index })).rResult !== 0;
  }

  async table(accessibleContext: Ref): Promise<TableInfo> {
    const { rTableInfo: info } = await this.ask("GetAccessibleTableInfo", { accessibleContext });
    for (const ref of [info.caption, info.summary, info.accessibleContext, info.accessibleTable]) {
      if (ref !== accessibleContext) this.jvm.spend(ref);
    }
    return { table: info.accessibleTable, rows: Math.max(0, info.rowCount), columns: Math.max(0, info.columnCount) };
  }

  async isRowSelected(accessibleTable: Ref, row: number): Promise<boolean> {
    return (await this.ask("IsAccessibleTableRowSelected", { accessibleTable, row })).rResult !== 0;
  }

  /** Performs its first action, whose name is in the program's language. False if it has none. */
  async press(accessibleContext: Ref): Promise<boolean> {
    const { actionsCount, actionInfo } = (await this.ask("GetAccessibleActions", { accessibleContext }))
      .rAccessibleActions;
    if (actionsCount <= 0) return false;
    const actions = Array.from({ length: J.MAX_ACTIONS_TO_DO }, (_, at) => ({
      name: at ? "" : (actionInfo[0]?.name ?? ""),
    }));
    await this.tell("DoAccessibleActions", { accessibleContext, actionsToDo: { actionsCount: 1, actions } });
    return true;
  }

  async select(AccessibleContext: Ref, index: number): Promise<void> {
    await this.tell("AddAccessibleSelectionFromContext", { AccessibleContext, index });
  }

  async deselectAll(AccessibleContext: Ref): Promise<void> {
    await this.tell("ClearAccessibleSelectionFromContext", { AccessibleContext });
  }

  /** False if the object's text can't be set. */
  async setText(accessibleContext: Ref, text: string): Promise<boolean> {
    return (await this.tell("SetTextContents", { accessibleContext, text }))?.rResult !== 0;
  }

  async selectText(accessibleContext: Ref, startIndex: number, endIndex: number): Promise<void> {
    await this.tell("SelectTextRange", { accessibleContext, startIndex, endIndex });
  }

  async focus(accessibleContext: Ref): Promise<void> {
    await this.tell("RequestFocus", { accessibleContext });
  }

  private async given(answer: Promise<{ rAccessibleContext: Ref }>): Promise<Ref> {
    return this.jvm.spend((await answer).rAccessibleContext);
  }

  private ask<Name extends Request>(name: Name, fields: Partial<Package<Name>>): Promise<Package<Name>> {
    return this.jvm.ask(this.turn, name, fields);
  }

  private tell<Name extends Request>(name: Name, fields: Partial<Package<Name>>): Promise<Package<Name> | undefined> {
    return this.jvm.tell(this.turn, this.hwnd, name, fields);
  }
}
