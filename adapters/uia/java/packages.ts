/** The requests and events of the Java Access Bridge, as the JDK's AccessBridgePackages.h lays them out. */
import type { Declarations } from "../../win32/ffi/declarations.js";

const LONG = ["char16", 1024] as const;
const SHORT = ["char16", 256] as const;
/** The header spells the member for the object in both ways. */
const OF = { vmID: "int32", AccessibleContext: "int64" } as const;
const of = { vmID: "int32", accessibleContext: "int64" } as const;
const EVENT = { vmID: "int32", Event: "int64", AccessibleContextSource: "int64" } as const;
const NOTIFICATION = { type: "int64", DLLwindow: "int32" } as const;

export const declarations = {
  headers: ["AccessBridgePackages.h"],
  constants: {
    MAX_STRING_SIZE: 1024,
    MAX_BUFFER_SIZE: 10240,
    MAX_ACTIONS_TO_DO: 32,
    "sizeof(PackageType)": 4,
    cPropertyNameChangeEvent: 1,
    cPropertyStateChangeEvent: 4,
    cPropertyValueChangeEvent: 8,
    cPropertySelectionChangeEvent: 16,
    cPropertyTextChangeEvent: 32,
    cPropertyVisibleDataChangeEvent: 128,
    cPropertyChildChangeEvent: 256,
    cPropertyNameChangePackage: 0x1102,
    cPropertyChildChangePackage: 0x1108,
    cMemoryMappedFileCreatedPackage: 0x11000,
    cReleaseJavaObjectPackage: 1,
    cGetAccessibleContextFromHWNDPackage: 0x10,
    cGetAccessibleContextAtPackage: 0x100,
    cGetAccessibleContextInfoPackage: 0x102,
    cGetAccessibleChildFromContextPackage: 0x103,
    cGetAccessibleParentFromContextPackage: 0x104,
    cIsSameObjectPackage: 0x105,
    cGetAccessibleTextInfoPackage: 0x200,
    cGetAccessibleTextSelectionInfoPackage: 0x202,
    cGetAccessibleTextRangePackage: 0x206,
    cGetCurrentAccessibleValueFromContextPackage: 0x300,
    cGetMaximumAccessibleValueFromContextPackage: 0x301,
    cGetMinimumAccessibleValueFromContextPackage: 0x302,
    cAddAccessibleSelectionFromContextPackage: 0x400,
    cClearAccessibleSelectionFromContextPackage: 0x401,
    cGetAccessibleSelectionFromContextPackage: 0x402,
    cIsAccessibleChildSelectedFromContextPackage: 0x404,
    cAddAccessibilityEventNotificationPackage: 0x902,
    cRemoveAccessibilityEventNotificationPackage: 0x903,
    cGetAccessibleTableInfoPackage: 0x1200,
    cIsAccessibleTableRowSelectedPackage: 0x1207,
    cGetAccessibleIconsPackage: 0x1501,
    cGetAccessibleActionsPackage: 0x1502,
    cDoAccessibleActionsPackage: 0x1503,
    cSetTextContentsPackage: 0x1600,
    cGetObjectDepthPackage: 0x1604,
    cGetVirtualAccessibleNamePackage: 0x1700,
    cRequestFocusPackage: 0x1701,
    cSelectTextRangePackage: 0x1702,
    cGetVisibleChildrenPackage: 0x1706,
  },
  structs: {
    AccessibleContextInfo: {
      name: LONG,
      description: LONG,
      role: SHORT,
      role_en_US: SHORT,
      states: SHORT,
      states_en_US: SHORT,
      indexInParent: "int32",
      childrenCount: "int32",
      x: "int32",
      y: "int32",
      width: "int32",
      height: "int32",
      accessibleComponent: "int32",
      accessibleAction: "int32",
      accessibleSelection: "int32",
      accessibleText: "int32",
      accessibleInterfaces: "int32",
    },
    AccessibleTextInfo: { charCount: "int32", caretIndex: "int32", indexAtPoint: "int32" },
    AccessibleTextSelectionInfo: { selectionStartIndex: "int32", selectionEndIndex: "int32", selectedText: LONG },
    AccessibleTableInfo: {
      caption: "int64",
      summary: "int64",
      rowCount: "int32",
      columnCount: "int32",
      accessibleContext: "int64",
      accessibleTable: "int64",
    },
    AccessibleIconInfo: { description: SHORT, height: "int32", width: "int32" },
    AccessibleIcons: { iconsCount: "int32", iconInfo: ["AccessibleIconInfo", 8] },
    AccessibleActionInfo: { name: SHORT },
    AccessibleActions: { actionsCount: "int32", actionInfo: ["AccessibleActionInfo", 256] },
    AccessibleActionsToDo: { actionsCount: "int32", actions: ["AccessibleActionInfo", 32] },
    VisibleChildrenInfo: { returnedChildrenCount: "int32", children: ["int64", 256] },

    PropertyTextChangePackage: EVENT,
    PropertyChildChangePackage: { ...EVENT, oldChildAccessibleContext: "int64", newChildAccessibleContext: "int64" },

    MemoryMappedFileCreatedPackage: { bridgeWindow: "int32", filename: ["char", 255] },
    ReleaseJavaObjectPackage: { vmID: "int32", object: "int64" },
    GetAccessibleContextFromHWNDPackage: { window: "int32", rVMID: "int32", rAccessibleContext: "int64" },
    GetAccessibleContextAtPackage: { x: "int32", y: "int32", ...OF, rAccessibleContext: "int64" },
    GetAccessibleContextInfoPackage: { ...OF, rAccessibleContextInfo: "AccessibleContextInfo" },
    GetAccessibleChildFromContextPackage: { ...OF, childIndex: "int32", rAccessibleContext: "int64" },
    GetAccessibleParentFromContextPackage: { ...OF, rAccessibleContext: "int64" },
    IsSameObjectPackage: { vmID: "int32", obj1: "int64", obj2: "int64", rResult: "uint8" },
    GetAccessibleTextInfoPackage: { ...OF, x: "int32", y: "int32", rTextInfo: "AccessibleTextInfo" },
    GetAccessibleTextSelectionInfoPackage: { ...OF, rTextSelectionItemsInfo: "AccessibleTextSelectionInfo" },
    GetAccessibleTextRangePackage: { ...OF, start: "int32", end: "int32", rText: ["char16", 10240] },
    GetCurrentAccessibleValueFromContextPackage: { ...OF, rValue: SHORT },
    GetMaximumAccessibleValueFromContextPackage: { ...OF, rValue: SHORT },
    GetMinimumAccessibleValueFromContextPackage: { ...OF, rValue: SHORT },
    AddAccessibleSelectionFromContextPackage: { ...OF, index: "int32" },
    ClearAccessibleSelectionFromContextPackage: OF,
    GetAccessibleSelectionFromContextPackage: { ...OF, index: "int32", rAccessibleContext: "int64" },
    IsAccessibleChildSelectedFromContextPackage: { ...OF, index: "int32", rResult: "uint8" },
    AddAccessibilityEventNotificationPackage: NOTIFICATION,
    RemoveAccessibilityEventNotificationPackage: NOTIFICATION,
    GetAccessibleTableInfoPackage: { ...of, rTableInfo: "AccessibleTableInfo" },
    IsAccessibleTableRowSelectedPackage: { vmID: "int32", accessibleTable: "int64", row: "int32", rResult: "uint8" },
    GetAccessibleIconsPackage: { ...of, rAccessibleIcons: "AccessibleIcons" },
    GetAccessibleActionsPackage: { ...of, rAccessibleActions: "AccessibleActions" },
    DoAccessibleActionsPackage: { ...of, actionsToDo: "AccessibleActionsToDo", rResult: "int32", failure: "int32" },
    SetTextContentsPackage: { ...of, text: LONG, rResult: "int32" },
    GetObjectDepthPackage: { ...of, rResult: "int32" },
    GetVirtualAccessibleNamePackage: { ...of, rName: LONG, len: "int32" },
    RequestFocusPackage: of,
    SelectTextRangePackage: { ...of, startIndex: "int32", endIndex: "int32" },
    GetVisibleChildrenPackage: {
      ...of,
      startIndex: "int32",
      rVisibleChildrenInfo: "VisibleChildrenInfo",
      rSuccess: "int32",
    },
  },
} as const satisfies Declarations;

export const J = declarations.constants;

type Structs = typeof declarations.structs;
type Decoded<Member> = Member extends keyof Structs
  ? Struct<Member>
  : Member extends readonly [infer Element, number]
    ? Element extends "char" | "char16"
      ? string
      : Decoded<Element>[]
    : number;
type Struct<Name extends keyof Structs> = { [Member in keyof Structs[Name]]: Decoded<Structs[Name][Member]> };

/** A request goes by the name of its struct, less `Package`. The answer comes back in the same struct. */
export type Request = { [Name in keyof Structs]: Name extends `${infer Short}Package` ? Short : never }[keyof Structs] &
  { [Name in keyof typeof J]: Name extends `c${infer Short}Package` ? Short : never }[keyof typeof J];
export type Package<Name extends Request> = Struct<`${Name}Package`>;

/** A JNI global reference, or 0 for none. Each one that the bridge gives must be released, and only once. */
export type Ref = number;

/** What the thread that hears events passes on. It copies none of an event's text. */
export interface JavaEvent {
  /** The bridge window of the JVM that sent it. */
  bridge: number;
  source: Ref;
  /** The event's other references, which are of no use to us. */
  rest: Ref[];
}
