import { existsSync, readFileSync } from "node:fs";
import { createConnection } from "node:net";
import { homedir } from "node:os";
import { join } from "node:path";
import x11, { type Client, type Display } from "x11";
import { DeskError, messageOf } from "../../streams/errors.js";
import { quote } from "../../streams/text.js";

/** How long the X server may stay silent. */
export const SERVER_DEADLINE_MS = 5000;

const CURE =
  "Start deskwatch inside your desktop session, or give it that session's DISPLAY and XAUTHORITY. " +
  "Without a desktop, try `deskwatch demo`.";

/** Connects to the display that the environment names. */
export async function connect(): Promise<Display> {
  const name = process.env.DISPLAY;
  if (!name) throw new DeskError("no_desktop", `There is no X11 desktop: DISPLAY is not set. ${CURE}`);
  let client: Client | undefined;
  let timer: NodeJS.Timeout | undefined;
  try {
    // The package would throw a failure to read this file from a callback, which ends the process.
    const cookies = process.env.XAUTHORITY || join(homedir(), ".Xauthority");
    if (existsSync(cookies)) readFileSync(cookies);
    const { host, displayNum } = x11.parseDisplay(name);
    // Left to itself, it tries TCP when the local socket is missing.
    const stream = host === "" || host === "unix" ? createConnection(`/tmp/.X11-unix/X${displayNum}`) : undefined;
    const display = await new Promise<Display>((resolve, reject) => {
      timer = setTimeout(() => reject(new Error("no answer")), SERVER_DEADLINE_MS);
      // The requests of one turn of the event loop go in one write, and wake the server once.
      const bufferRequests = { flushOnReply: false };
      // The `auth` key, though undefined, has it look for a cookie for a stream of ours too.
      const options = { display: name, stream, auth: undefined, shm: false, bufferRequests };
      client = x11.createClient(options, (error, opened) => (error ? reject(error) : resolve(opened)));
      client.on("error", reject);
    });
    if (!display.screen[Number(display.client.screenNum)]) throw new Error("no such screen");
    // Its cache of atoms is shared by all connections, even to different servers.
    display.client.atoms = Object.create(null);
    display.client.atom_names = Object.create(null);
    return display;
  } catch (cause) {
    client?.stream?.destroy();
    const why = quote(messageOf(cause).trim());
    throw new DeskError("no_desktop", `The X display ${quote(name)} can't be opened: ${why}. ${CURE}`, { cause });
  } finally {
    clearTimeout(timer);
  }
}
