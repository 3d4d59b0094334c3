/** Every action, of every toolset: resolve, guard, deliver, settle, verify. */
import { Effect } from "../../../streams/effect.js";
import { DeskError } from "../../../streams/errors.js";
import type { Freshness, Mirror } from "../../../streams/mirror/mirror.js";
import type { View } from "../../../streams/mirror/view.js";
import { quote } from "../../../streams/text.js";
import { hidesEffect } from "../pixels/blind.js";
import { type Findings, type Hunt, search } from "../query/search.js";
import { parseSelector } from "../query/selector.js";
import { uncompared } from "../query/unchanged.js";
import { HINTS_ONLY, refreshAll, scopeOf } from "../windows/look.js";
import { workIn, workingWindow } from "../windows/naming.js";
import { deliver } from "./deliver.js";
import { guardPlan } from "./guards.js";
import type { PixelEffect } from "./pixel-effect.js";
import { settleAfter } from "./settling.js";
import type { Plan, Route, Stage, Verification } from "./stage.js";

export interface ActionOptions {
  route?: "auto" | "pattern" | "background" | "foreground";
  expect?: string;
  timeout_s?: number;
}

export interface Outcome {
  summary: string;
  route: Route;
  settled: boolean;
  settleMs: number;
  verification: Verification;
  pixels?: Stage["pixels"];
  fields?: Record<string, unknown>;
}

/** Looks for `expect` in the working window, in those that opened during the job, and in such windows' titles. */
function lookFor(stage: Stage, expect: string, manner: Pick<Hunt, "timeoutMs" | "nearOnly">): Promise<Findings> {
  const { watcher } = stage.desktop;
  const scope = async (freshness: Freshness): ReturnType<Hunt["scope"]> => {
    const opened = watcher.mirrors.all.filter((mirror) => stage.effect?.opened(mirror)).map(({ window }) => window);
    const own = [watcher.window(stage.window?.id), workingWindow(stage)].filter((window) => window !== undefined);
    const mirrors = scopeOf(stage, [...own, ...opened]);
    await refreshAll(stage, mirrors, freshness);
    return { call: stage, mirrors };
  };
  const also = ({ view, window }: Mirror): View[] => (view ? [{ ...view, name: window.title }] : []);
  const sought = { selector: parseSelector(expect), loosely: true, also };
  return search(stage, { sought, scope, wants: "any", freshness: HINTS_ONLY, ...manner });
}

async function watchPixelsIfNeeded(
  stage: Stage,
  plan: Plan,
): Promise<(() => Promise<PixelEffect | undefined>) | undefined> {
  const mirror = plan.window && stage.desktop.watcher.mirrors.find(plan.window.id);
  // Moving or closing a window is told by the window list.
  const onContent = plan.input !== "none" || plan.foreground !== undefined;
  if (!mirror || !onContent || !hidesEffect(mirror, plan.element)) return undefined;
  return (await import("./pixel-effect.js")).watchPixels(stage, plan, mirror.window.id);
}

/** Takes one action through the pipeline, inside a job. */
export async function perform(
  stage: Stage,
  prepare: (stage: Stage) => Promise<Plan>,
  { route: asked, expect, timeout_s = 3 }: ActionOptions,
): Promise<Outcome> {
  const { watcher } = stage.desktop;
  const { clock } = stage.core;
  stage.delivered = "no";
  stage.howFar = undefined;
  const plan = await prepare(stage);
  await guardPlan(stage, plan);
  stage.invariant = plan.invariant;
  await plan.invariant?.();
  if (plan.window) {
    stage.window = plan.window;
    workIn(stage, plan.window);
    // The diff needs a before. A window that hangs can still be moved or closed.
    if (!plan.element) await watcher.mirrors.use(plan.window).ready(HINTS_ONLY, stage.signal);
  }
  // Searching the rows out of view before each action would cost seconds.
  const before = expect === undefined ? undefined : await lookFor(stage, expect, { timeoutMs: 0, nearOnly: true });

  stage.effect ??= new Effect(watcher);
  stage.effect.pid = plan.window?.pid;
  stage.signsBefore = stage.effect.signs;
  const { window, element } = plan;
  const step: Stage["record"][number] = {
    verb: plan.verb,
    app: window?.app,
    window: window?.id,
    ref: element?.ref,
    role: element?.role,
  };
  stage.record.push(step);
  if (element) stage.elements?.push(element);
  const seePixels = await watchPixelsIfNeeded(stage, plan);
  watcher.restless.provoke();
  const route = await deliver(stage, plan, asked);
  step.route = route;
  if (plan.verb === "launch") step.app = stage.window?.app;
  stage.howFar = undefined;
  watcher.restless.provoke();

  const deliveredAt = clock.now();
  const signs = stage.signsBefore;
  const settled = await settleAfter(stage, stage.effect, signs, !!plan.isPress && !stage.more && expect === undefined);
  const settleMs = clock.now() - deliveredAt;
  const isSilent = stage.effect.signs === signs && !stage.more && expect === undefined;
  let verification = (await plan.verify?.()) ?? "not_performed";
  let remark = "";
  if (expect !== undefined) {
    const { found, unsearched } = await lookFor(stage, expect, { timeoutMs: timeout_s * 1000 });
    if (found.length === 0) {
      const miss = unsearched
        ? `was not seen within ${timeout_s} s in what could be searched of ${unsearched}`
        : `did not appear within ${timeout_s} s`;
      throw new DeskError(
        "unverified",
        `${plan.summary()}, but ${quote(expect)} ${miss}. See what did change before you repeat it.`,
      );
    }
    if (before?.found.length) verification = "preexisting";
    else if (found[0]?.far) remark = `; ${quote(expect)} is there, out of view, and may have been before`;
    else verification = "verified";
  }
  const seen = await seePixels?.();
  const pixels = seen && { changed: seen.rect !== null, ...(seen.rect && { rect: seen.rect }) };
  if (pixels) stage.pixels = pixels;
  const still = settled && seen?.still !== false;
  const seemsLost = !!stage.bystander && isSilent && verification === "not_performed" && !pixels?.changed;
  const summary = plan.summary() + remark + ((await stage.bystander?.report(seemsLost)) ?? "");
  stage.bystander = undefined;
  const mirror = seemsLost ? watcher.mirrors.find(plan.window?.id ?? "") : undefined;
  const isChecked = !!pixels || (!!mirror && settled && !mirror.isSlow && !uncompared(stage, mirror));
  const fields = { ...plan.fields?.(), ...(seemsLost && isChecked && { nothing_changed: true }) };
  return { summary, route, settled: still, settleMs, verification, pixels, fields };
}
