import { afterEach, expect, it, vi } from "vitest";
import { LegacySessions, SESSION_IDLE_MS } from "../../../src/server/http/legacy.js";
import { chooseToolsets } from "../../../src/tools/toolsets.js";
import { Counters } from "../../../streams/counters.js";
import { INITIALIZE } from "./rig.js";

afterEach(() => void vi.useRealTimers());

it("ends a session that has had no open request for a while", async () => {
  const catalog = await chooseToolsets("mimo");
  vi.useFakeTimers();
  const meter = new Counters().meter("sessions");
  const client = { core: { version: "0" }, catalog, session: { close() {} } };
  const sessions = new LegacySessions(() => client as never, meter);
  const ended = new AbortController();
  const headers = { "content-type": "application/json", accept: "application/json, text/event-stream" };
  const request = new Request("http://localhost/mcp", { method: "POST", headers, signal: ended.signal });
  await sessions.serve({ request, body: INITIALIZE, messages: [INITIALIZE as never], drained: async () => {} });
  await vi.advanceTimersByTimeAsync(2 * SESSION_IDLE_MS);
  ended.abort();
  await vi.advanceTimersByTimeAsync(SESSION_IDLE_MS - 1);
  expect(meter.dropped).toEqual({});
  await vi.advanceTimersByTimeAsync(1);
  expect(meter.dropped).toEqual({ expired: 1 });
});
