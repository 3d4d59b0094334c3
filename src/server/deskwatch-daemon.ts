/** The process of a daemon that is started on demand. */
import { messageOf } from "../../streams/errors.js";
import { locate } from "../base/home.js";
import { takeStarter, tellLauncher } from "../protocol/starter.js";
import { runDaemon } from "./run.js";

const starter = takeStarter();
try {
  const daemon = await runDaemon(locate(), { onDemand: true, starter });
  tellLauncher("");
  await daemon?.closed;
} catch (error) {
  tellLauncher(messageOf(error));
}
process.exit();
