import type { Toolset } from "../kit/tool.js";
import { promptsFor } from "./flows/listing.js";
import { flow } from "./flows/tool.js";
import { rule } from "./rule.js";

export const automateToolset: Toolset = {
  tools: [rule, flow],
  resources: [],
  savedPrompts: promptsFor,
  instructions:
    "To wait past 55 s, add a rule, or run `deskwatch wait` in the background. Save a job that recurs as a flow.",
};
