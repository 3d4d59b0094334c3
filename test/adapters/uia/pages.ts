/** Pages for the test server, made of what Chromium's and Gecko's providers give for each kind of HTML. */
import type { ControlType } from "../../../adapters/uia/com/ids.js";
import type { Properties, Server } from "./server.js";

export type Browser = "Chrome" | "Gecko";

/** `key` is what a test calls it. */
export interface Piece {
  type: ControlType;
  name: string;
  properties: Properties & { key?: string };
  children: (Piece | string)[];
}

const ROLE_SYSTEM_STATICTEXT = 0x29;

export const piece = (
  type: ControlType,
  name: string,
  properties: Piece["properties"] = {},
  ...children: Piece["children"]
): Piece => ({ type, name, properties, children });

export const valued = (ValueValue: string) => ({ IsValuePatternAvailable: true, ValueIsReadOnly: false, ValueValue });
export const ranged = (RangeValueValue: number, RangeValueMinimum: number, RangeValueMaximum: number) => ({
  RangeValueValue,
  RangeValueMinimum,
  RangeValueMaximum,
});
export const CLICKS = { IsInvokePatternAvailable: true, LegacyIAccessibleDefaultAction: "click" };

/** The HTML that the two browsers give differently. A string among the children is a text. */
export function htmlOf(browser: Browser) {
  const isChrome = browser === "Chrome";
  const div = (properties: Piece["properties"], ...children: Piece["children"]) => {
    const IsControlElement = properties.IsInvokePatternAvailable === true;
    const own = { AriaRole: isChrome ? "group" : "generic", IsControlElement };
    return piece("Group", "", { ...own, ...properties }, ...children);
  };
  return {
    div,
    text: (words: string, properties: Piece["properties"] = {}) =>
      piece("Text", words, {
        IsTextPatternAvailable: true,
        ...(isChrome && { AriaRole: "description" }),
        ...properties,
      }),
    strong: (words: string) => piece("Text", "", { AriaRole: "strong", IsControlElement: false }, words),
    del: (words: string) => piece("Group", "", { AriaRole: "deletion", IsControlElement: !isChrome }, words),
    label: (words: string) => {
      const own = isChrome ? { AriaRole: "description" } : { ...CLICKS, LegacyIAccessibleRole: ROLE_SYSTEM_STATICTEXT };
      return piece("Group", words, own, words);
    },
    input: (name: string, value: string, properties: Piece["properties"] = {}) =>
      piece("Edit", name, { AriaRole: "textbox", IsTextPatternAvailable: true, ...valued(value), ...properties }),
  };
}

/** Adds a page to a window, and gives the numbers of its pieces by their keys. */
export async function addPage(server: Server, window: number, browser: Browser, ...body: Piece["children"]) {
  const numbers: Record<string, number> = {};
  const add = async (parent: number, each: Piece | string, inClickable: boolean): Promise<void> => {
    const { type, name, properties, children } = typeof each === "string" ? htmlOf(browser).text(each) : each;
    const { key, ...own } = properties;
    // Both have this action for what lies in something that takes clicks, but only Gecko offers Invoke for it.
    const inherited = inClickable && {
      LegacyIAccessibleDefaultAction: browser === "Gecko" ? "clickAncestor" : "click ancestor",
      ...(browser === "Gecko" && { IsInvokePatternAvailable: true }),
    };
    const common = { FrameworkId: browser, IsScrollItemPatternAvailable: true };
    const node = await server.add(parent, type, name, { ...common, ...inherited, ...own });
    if (key) numbers[key] = node;
    for (const child of children) await add(node, child, inClickable || own.IsInvokePatternAvailable === true);
  };
  const page = { key: "page", AriaRole: "document", IsTextPatternAvailable: true };
  await add(window, piece("Document", "Page", page, ...body), false);
  return numbers;
}
