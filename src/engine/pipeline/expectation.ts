/** An action's `expect`: what must be there afterwards for the action to count as done. */

import { DeskError } from "../../../streams/errors.js";
import type { Freshness, Mirror } from "../../../streams/mirror/mirror.js";
import type { View } from "../../../streams/mirror/view.js";
import { quote } from "../../../streams/text.js";
import type { Findings, Hunt } from "../query/search.js";
import { search } from "../query/search.js";
import { parseSelector } from "../query/selector.js";
import { HINTS_ONLY, refreshAll, scopeOf } from "../windows/look.js";
import { workingWindow } from "../windows/naming.js";
import type { Job } from "./job.js";
import type { Plan, Verification } from "./plan.js";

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

export interface Expectation {
  /** Waits for it, and rejects as `unverified` if it does not come. `remark` is added to the action's summary. */
  check(plan: Plan): Promise<{ verification?: Verification; remark?: string }>;
}

/** Notes, before the action is sent, whether what is expected is there already. */
export async function expecting(job: Job, expect: string, timeout_s: number): Promise<Expectation> {
  // Searching the rows out of view before each action would cost seconds.
  const before = await lookFor(job, expect, { timeoutMs: 0, nearOnly: true });
  return {
    async check(plan) {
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
      if (before.found.length > 0) return { verification: "preexisting" };
      if (found[0]?.far) return { remark: `; ${quote(expect)} is there, out of view, and may have been before` };
      return { verification: "verified" };
    },
  };
}
