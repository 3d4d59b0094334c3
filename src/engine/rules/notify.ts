import { messageOf } from "../../../streams/errors.js";
import { NEVER_ABORTED } from "../../../streams/wait.js";
import type { Core } from "../call/core.js";

/** Tells the person of trouble with a rule. The log has the title too, since the desktop may show no notifications. */
export function notifyPerson({ core }: { core: Pick<Core, "desktops" | "log"> }, title: string, body: string): void {
  core.log.warn(title);
  core.desktops.main.backend.notifier
    .notify({ title, body }, NEVER_ABORTED)
    .catch((error) => core.log.warn("The person could not be told", { cause: messageOf(error) }));
}
