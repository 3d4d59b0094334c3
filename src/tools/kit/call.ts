/** What tools are given beyond what the engine needs. */

import type { ReadStats } from "../../../streams/mirror/reader.js";
import type { Activity } from "../../../streams/model.js";
import type { Call } from "../../engine/call/call.js";
import type { Core } from "../../engine/call/core.js";
import type { Flows } from "../../engine/flows/flows.js";
import type { MimoHub } from "../../engine/mimo/hub.js";
import type { Rules } from "../../engine/rules/rules.js";

export interface ToolCore extends Core {
  version: string;
  mimo: MimoHub;
  rules: Rules;
  flows: Flows;
  reads: ReadStats;
  /** Gives the activity stream's latest state. */
  activity(): Activity;
  /** Says why the config file's latest edit is not in force. */
  settingsProblem(): string | undefined;
  /** Counts the connected clients. */
  clients(): number;
}

export interface ToolCall extends Call {
  core: ToolCore;
}
