import { filter } from "rxjs";
import { safeJson } from "../../../streams/text.js";
import type { Resource, Toolset } from "../kit/tool.js";
import { apiInfo, getMessages, getPreferences, health, listSessions } from "./api.js";
import { captureWindow } from "./capture.js";
import { mimoFor } from "./common.js";
import { focus, launch, quit, resolveShortcut, status } from "./program.js";
import { sendAndWatch, sendMessage } from "./send.js";
import { watchEvents } from "./watch-events.js";

const RECENT_EVENTS = 100;
const RECENT_BYTES = 256 * 1024;

const recentEvents: Resource = {
  uri: "deskwatch://mimo",
  name: "mimo",
  description: "The newest events of the MiMo sessions that are watched or followed.",
  mimeType: "application/json",
  async read(call) {
    mimoFor(call);
    const { journal } = call.core;
    return safeJson({ events: journal.recent(["mimo"], RECENT_EVENTS, RECENT_BYTES), cursor: journal.cursor });
  },
  updates: (core) => core.journal.events$.pipe(filter(({ kind }) => kind === "mimo")),
};

export const mimoToolset: Toolset = {
  tools: [
    status,
    resolveShortcut,
    launch,
    quit,
    focus,
    health,
    apiInfo,
    listSessions,
    getMessages,
    sendMessage,
    sendAndWatch,
    watchEvents,
    captureWindow,
    getPreferences,
  ],
  resources: [recentEvents],
};
