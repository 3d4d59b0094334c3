import { DeskError } from "../../../streams/errors.js";
import type { Freshness, Mirror } from "../../../streams/mirror/mirror.js";
import type { View } from "../../../streams/mirror/view.js";
import { quote } from "../../../streams/text.js";
import { hidesEffect } from "../pixels/blind.js";
import { type Findings, type Hunt, search } from "../query/search.js";
import { parseSelector } from "../query/selector.js";
import { uncompared } from "../query/unchanged.js";
import { HINTS_ONLY, refreshAll, scopeOf } from "../windows/look.js";
import { workingWindow } from "../windows/naming.js";
import { Action } from "./action.js";
import { deliver } from "./deliver.js";
import { guardPlan } from "./guards.js";
import type { Deed, Job, PixelChange } from "./job.js";
import type { PixelEffect } from "./pixel-effect.js";
import type { Plan, Planner, Route, Verification } from "./plan.js";
import { settleAfter } from "./settling.js";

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
  pixels?: PixelChange;
  fields?: Record<string, unknown>;
}

/** Looks for `expect` in the working window, in those that opened during the job, and in such windows' titles. */
function lookFor(job: Job, expect: string, manner: Pick<Hunt, "timeoutMs" | "nearOnly">): Promise<Findings> {
  const { watcher } = job.desktop;
  const scope = async (freshness: Freshness): ReturnType<Hunt["scope"]> => {
    const opened = watcher.mirrors.all.filter((mirror) => job.effect?.opened(mirror)).map(({ window }) => window);
    const own = [watcher.window(job.window?.id), workingWindow(job)].filter((window) => window !== undefined);
    const mirrors = scopeOf(job, [...own, ...opened]);
    await refreshAll(job, mirrors, freshness);
    return { call: job, mirrors };
  };
  const also = ({ view, window }: Mirror): View[] => (view ? [{ ...view, name: window.title }] : []);
  const sought = { selector: parseSelector(expect), loosely: true, also };
  return search(job, { sought, scope, wants: "any", freshness: HINTS_ONLY, ...manner });
}

async function watchPixelsIfNeeded(
  job: Job,
  plan: Plan,
): Promise<(() => Promise<PixelEffect | undefined>) | undefined> {
  const mirror = plan.window && job.desktop.watcher.mirrors.find(plan.window.id);
  // Moving or closing a window is told by the window list.
  const onContent = plan.input !== "none" || plan.foreground !== undefined;
  if (!mirror || !onContent || !hidesEffect(mirror, plan.element)) return undefined;
  return (await import("./pixel-effect.js")).watchPixels(job, plan, mirror.window.id);
}

/** Takes one action through the pipeline. `isLast`: no further step follows in the job. */
export async function perform(
  job: Job,
  planner: Planner,
  options: ActionOptions = {},
  isLast = true,
): Promise<Outcome> {
  const { route: asked, expect, timeout_s = 3 } = options;
  const { watcher } = job.desktop;
  const { clock } = job.core;
  const action = new Action(job, isLast);
  const plan = await planner(action);
  await guardPlan(action, plan);
  await plan.invariant?.();
  const { window, element } = plan;
  if (window) {
    job.workIn(window);
    // The diff needs a before. A window that hangs can still be moved or closed.
    if (!element) await watcher.mirrors.use(window).ready(HINTS_ONLY, job.signal);
  }
  // Searching the rows out of view before each action would cost seconds.
  const before = expect === undefined ? undefined : await lookFor(job, expect, { timeoutMs: 0, nearOnly: true });

  job.watchEffect(window?.pid);
  action.awaitReaction();
  const deed: Deed = { verb: plan.verb, app: window?.app, window: window?.id, ref: element?.ref, role: element?.role };
  job.deeds.push(deed);
  if (element) job.elements.push(element);
  const seePixels = await watchPixelsIfNeeded(job, plan);
  watcher.restless.provoke();
  const route = await deliver(action, plan, asked);
  deed.route = route;
  if (plan.verb === "launch") deed.app = job.window?.app;
  action.tell(undefined);
  watcher.restless.provoke();

  const deliveredAt = clock.now();
  const answersAlone = isLast && expect === undefined;
  const settled = await settleAfter(action, !!plan.isPress && answersAlone);
  const settleMs = clock.now() - deliveredAt;
  const isSilent = !action.hasShownEffect && answersAlone;
  let verification = (await plan.verify?.()) ?? "not_performed";
  let remark = "";
  if (expect !== undefined) {
    const { found, unsearched } = await lookFor(job, expect, { timeoutMs: timeout_s * 1000 });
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
  if (pixels) job.notePixels(pixels);
  const still = settled && seen?.still !== false;
  const seemsLost = !!action.bystander && isSilent && verification === "not_performed" && !pixels?.changed;
  const summary = plan.summary() + remark + ((await action.bystander?.report(seemsLost)) ?? "");
  const mirror = seemsLost ? watcher.mirrors.find(plan.window?.id ?? "") : undefined;
  const isChecked = !!pixels || (!!mirror && settled && !mirror.isSlow && !uncompared(job, mirror));
  const fields = { ...plan.fields?.(), ...(seemsLost && isChecked && { nothing_changed: true }) };
  return { summary, route, settled: still, settleMs, verification, pixels, fields };
}
