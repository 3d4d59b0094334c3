/** The process of the service's daemon. It never outlives its keeper. */
import { once } from "node:events";
import { messageOf } from "../../streams/errors.js";
import { locate } from "../base/home.js";
import { runDaemon } from "../server/run.js";
import { DISMISSED, PREEMPTED } from "./keeper.js";

/** Tells the keeper, if that is still there. */
function report(news: string): Promise<unknown> {
  return new Promise((resolve) => (process.send ? process.send(news, resolve) : resolve(undefined)));
}

const orphaned = process.connected ? once(process, "disconnect") : Promise.resolve();
try {
  const daemon = await runDaemon(locate(), { onDemand: false });
  // Without one, a client was quicker to start a daemon, and the keeper asks that to make way.
  await report(daemon ? "" : PREEMPTED);
  void orphaned.then(() => daemon?.stop("the service is ending"));
  await daemon?.closed;
  if (daemon?.dismissed) await report(DISMISSED);
} catch (error) {
  await report(messageOf(error));
}
process.exit();
