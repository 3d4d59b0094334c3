import type { Toolset } from "../../kit/tool.js";
import { mimoToolset } from "../../mimo/index.js";
import { drag, dragBetween, drawStroke } from "./drags.js";
import { clickElement, verifyElement, verifyText } from "./elements.js";
import { click, pasteText, pressKey, scroll, setWindowRect, typeText } from "./input.js";
import { inspect, listWindows, observe, waitFor } from "./looking.js";

export const mimoDesktopToolset: Toolset = {
  tools: [
    ...mimoToolset.tools,
    ...[listWindows, observe, inspect, waitFor],
    ...[click, typeText, pasteText, pressKey, scroll, setWindowRect],
    ...[drag, dragBetween, drawStroke],
    ...[clickElement, verifyElement, verifyText],
  ],
  resources: mimoToolset.resources,
};
