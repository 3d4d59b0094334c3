import type { Toolset } from "../kit/tool.js";
import { rule } from "./rule.js";

export const automateToolset: Toolset = {
  tools: [rule],
  resources: [],
  instructions: "To wait past 55 s, add a rule, or run `deskwatch wait` in the background.",
};
