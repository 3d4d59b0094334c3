/** The tools that ask MiMo's API one question, or read its files. */

import { existsSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { z } from "zod";
import { placesFor } from "../../../adapters/mimo/descriptor.js";
import { ask, sessionPath } from "../../../adapters/mimo/http.js";
import { readText } from "../../../adapters/read-text.js";
import { DeskError } from "../../../streams/errors.js";
import { parseRedacted } from "../../../streams/mimo/redact.js";
import { cut } from "../../../streams/text.js";
import { blankBom } from "../../base/config/text.js";
import { isRecord } from "../../base/values/coerce.js";
import { messagesIn, summarise } from "../../engine/mimo/messages.js";
import { anySessionId, clamped, defineMimoTool, findMimo, mimoFor, reply, unknownSession } from "./common.js";

const DEFAULT_MESSAGES = 40;
const DEFAULT_CHARS = 12_000;
const PREFERENCES_BYTES = 4 * 2 ** 20;
const SESSION_FIELDS = ["id", "title", "slug", "directory", "projectID", "version"];
/** The file may also hold what signs the person in, so nothing else leaves it. */
const PREFERENCES = [
  "theme",
  "languageChoice",
  "trayEnabled",
  "computerUseEnabled",
  "browserUseEnabled",
  "fullAccessEnabled",
  "model",
  "voiceFeedback",
  "appIcon",
  "projectRoot",
  "perm",
  "displayServer",
  "evolveEnabled",
];
const ENDPOINTS = [
  "GET /v1/health",
  "GET /v1/sessions?limit=",
  "GET /v1/sessions/{id}/messages",
  "GET /v1/sessions/{id}/events",
  "POST /v1/sessions/{id}/turns",
  "GET /v1/sessions/{id}/files?u=",
];

export const health = defineMimoTool({
  name: "mimo_health",
  description: "Ask MiMo Desktop's local API whether it is ready. Gives the HTTP status and the body.",
  input: z.object({}),
  effect: "reads",
  run: async (_, call) => reply(await ask(await findMimo(call), "/health", call.signal)),
});

export const apiInfo = defineMimoTool({
  name: "mimo_desktop_api_info",
  description: "Where MiMo Desktop's local API listens, and its routes. The token is never shown.",
  input: z.object({}),
  effect: "reads",
  async run(_, call) {
    const { file, api = null, port, pid = null } = await findMimo(call);
    const base_url = `http://127.0.0.1:${port}`;
    return reply({ ok: true, file, api, port, pid, base_url, endpoints: ENDPOINTS, auth_hint: "Bearer ***" });
  },
});

export const listSessions = defineMimoTool({
  name: "mimo_list_sessions",
  description: "List MiMo Desktop's sessions, with the ids that the other tools take.",
  input: z.object({ limit: clamped(20, 1, 100, "How many:") }),
  effect: "reads",
  async run({ limit }, call) {
    const { http, body } = await ask(await findMimo(call), `/sessions?limit=${limit}`, call.signal);
    const sessions = (Array.isArray(body) ? body.filter(isRecord).slice(0, limit) : []).map((session) =>
      Object.fromEntries(SESSION_FIELDS.map((name) => [name, session[name] ?? null])),
    );
    return reply({ http, count: sessions.length, sessions, ...(http !== 200 && { body }) });
  },
});

export const getMessages = defineMimoTool({
  name: "mimo_get_messages",
  description:
    "The last messages of a MiMo Desktop session, each with its role, time, model and up to 3,000 characters.",
  input: z.object({
    session_id: anySessionId,
    max_messages: z.int().default(DEFAULT_MESSAGES).describe("How many. Default 40."),
    max_chars: z.int().default(DEFAULT_CHARS).describe("Cuts an answer that is no list of messages. Default 12000."),
  }),
  effect: "reads",
  async run({ session_id, max_messages, max_chars }, call) {
    const answer = await ask(await findMimo(call), sessionPath(session_id, "messages"), call.signal);
    const { http, body } = answer;
    if (http === 404) throw unknownSession(session_id, answer);
    if (http !== 200) return reply(answer);
    if (Array.isArray(body)) {
      const summary = summarise(messagesIn(body), max_messages > 0 ? max_messages : DEFAULT_MESSAGES);
      return reply({ http, session_id, message_count: body.length, summary, raw_truncated: null });
    }
    const text = cut(typeof body === "string" ? body : JSON.stringify(body), max_chars > 0 ? max_chars : DEFAULT_CHARS);
    return reply({ http, session_id, message_count: null, summary: text, raw_truncated: text });
  },
});

export const getPreferences = defineMimoTool({
  name: "mimo_get_preferences",
  description: "MiMo Desktop's harmless settings, such as its theme, model and permission mode. MiMo need not run.",
  input: z.object({}),
  effect: "reads",
  async run(_, call) {
    mimoFor(call);
    const running = await findMimo(call).catch(() => undefined);
    const places = running ? [running.file] : placesFor(call.session.settings().mimo_descriptor);
    const paths = places.map((place) => join(dirname(place), "preferences.json"));
    const [path] = paths.filter(existsSync).sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
    if (!path) {
      const cure = "Start MiMo once, or set mimo_descriptor to a path in its folder.";
      throw new DeskError("not_found", `There is no ${paths.join(" or ")}. ${cure}`);
    }
    const all = parseRedacted(blankBom(readText(path, PREFERENCES_BYTES) ?? ""), running?.token ?? "\0");
    if (!isRecord(all)) {
      throw new DeskError("invalid", `${path} is half-written, or is no JSON object. Try again, or restart MiMo.`);
    }
    const preferences = Object.fromEntries(Object.entries(all).filter(([name]) => PREFERENCES.includes(name)));
    return reply({ ok: true, path, preferences });
  },
});
