/** A step of a flow, as its file has it. */
import type { Condition } from "../conditions/condition.js";

/** What tells an element from others that its selector may come to match. */
export interface Marks {
  /** The id that its program gives it. */
  id?: string;
  /** The name of the group, form or dialog around it. */
  in?: string;
  /** The names that come just before it and just after it. */
  after?: string;
  before?: string;
  /** Where it has no name, or a number: among how many it was counted. */
  of?: number;
  /** With `at`: its width and height, or without a target those of the window's content. */
  size?: [number, number];
}

/** What was on the screen when the step was saved. A run stops where that is no longer so. */
export interface Seen {
  /** In a run: the values that have been put into the other fields. */
  inputs?: string[];
  /** Steps with the same number were in the same window. */
  window?: number;
  title?: string;
  dialog?: boolean;
  /** The words of the message box that it was in. */
  says?: string;
  /** The address of the page that it was in, without the query. */
  page?: string;
  /** For keys without a target: what had the focus. */
  focus?: string;
  target?: Marks;
  to_target?: Marks;
}

/** What a flow adds to the arguments of a step's tool. */
export interface FlowControls {
  if?: string | (Condition & { timeout_s?: number });
  as?: string;
  for_each?: string | string[];
  /** In place of `tool`: the steps that `if` or `for_each` is about. */
  steps?: FlowStep[];
  wait_s?: number;
  /** The step must close its window. */
  closes?: boolean;
  /** In place of `x` and `y`: a point from the top left of the target, or of the window's content. */
  at?: [number, number];
  to_at?: [number, number];
  seen?: Seen;
  note?: string;
}

export interface FlowStep extends FlowControls {
  tool?: string;
  window?: string;
  target?: string;
  to_target?: string;
  [argument: string]: unknown;
}

export interface FlowInput {
  description?: string;
  /** Without it, the input must be given. */
  default?: string;
  example?: string;
}

export interface Flow {
  description?: string;
  inputs: Record<string, FlowInput>;
  steps: FlowStep[];
}

/** So many steps are remembered of a connection or a recording, and a flow has no more. */
export const MAX_FLOW_STEPS = 500;

/** Each step, and each within it, in order. */
export const allSteps = (steps: readonly FlowStep[]): FlowStep[] =>
  steps.flatMap((step) => [step, ...allSteps(step.steps ?? [])]);
