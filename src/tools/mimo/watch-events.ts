import { concat, defer, filter, from, tap } from "rxjs";
import { z } from "zod";
import { ask, sessionPath } from "../../../adapters/mimo/http.js";
import type { JournalPage } from "../../../streams/journal.js";
import { isEvent, type MimoEvent, type MimoSignal } from "../../../streams/mimo/signals.js";
import { Turn } from "../../../streams/mimo/turn.js";
import type { Call } from "../../engine/call/call.js";
import type { ToolCall } from "../kit/call.js";
import { CALL_S, type Reply } from "../kit/tool.js";
import {
  clamped,
  defineMimoTool,
  dir,
  findMimo,
  mimoFor,
  reply,
  sessionId,
  shortText,
  unknownSession,
} from "./common.js";
import { gather, includePings, seemsUnknown, watchFields } from "./watching.js";

const LOOK_UP_MS = 3000;

const input = z.object({
  session_id: sessionId,
  timeout_seconds: clamped(15, 1, 60, "How long to collect:"),
  max_events: clamped(50, 1, 200, "How many events to collect:"),
  idle_timeout_seconds: clamped(8, 1, 30, "Stop after this much silence:"),
  include_pings: includePings,
  stop_on_closed: z.boolean().default(true).describe("Stop at the closed event. Default true."),
  dir,
  since: shortText.optional().describe("The cursor of an earlier result: start with what has happened since."),
});

function readPast({ core }: Call, session: string, since: string, maxEvents = Infinity): JournalPage {
  const accept = (event: JournalPage["events"][number]): boolean => event.kind === "mimo" && event.session === session;
  return core.journal.read({ since, kinds: ["mimo"], accept, maxEvents });
}

function toSignals({ events }: JournalPage): MimoEvent[] {
  return events.flatMap((each) =>
    each.kind === "mimo"
      ? { kind: "event", type: each.event, data: each.data, agoMs: Date.now() - Date.parse(each.at) }
      : [],
  );
}

async function run(args: z.output<typeof input>, call: ToolCall): Promise<Reply> {
  const { mimo } = call.core;
  const { session_id, since } = args;
  mimoFor(call);
  // A MiMo that has gone may still have left events to give.
  let absence: unknown;
  const descriptor = await findMimo(call).catch((error) => {
    absence = error;
    return undefined;
  });
  // From here to the subscription nothing waits, so that no event falls between the past and the present.
  mimo.cursor();
  const page = since === undefined ? undefined : readPast(call, session_id, since);
  const past = page ? toSignals(page) : [];
  const doubts = Object.entries({
    gap: page && !(descriptor && mimo.isConnected(descriptor, session_id)),
    journal_overflow: page?.lost,
    daemon_restarted: page?.reset,
  }).flatMap(([doubt, holds]) => (holds ? doubt : []));

  const turn = new Turn();
  let taken = 0;
  const present = defer(() => {
    if (!descriptor) throw absence;
    return mimo.events(descriptor, session_id, args.dir);
  });
  const source = concat(
    from<MimoSignal[]>(past.length > 0 ? [{ kind: "open" }] : []),
    from(past).pipe(tap(() => taken++)),
    present,
  ).pipe(
    tap((signal) => turn.note(signal)),
    // A call that goes on from a cursor has heard what is replayed. One that doesn't has missed nothing.
    filter((signal) => (page ? !("replayed" in signal) : !isEvent(signal, "gap"))),
  );
  const watch = { ...args, descriptor, seconds: Math.min(args.timeout_seconds, CALL_S) };
  // A request of the past has been answered if anything but `busy` came after it.
  const last = past.findLast(({ type }) => type !== "busy");
  const isNew = (event: MimoEvent): boolean => (event.agoMs === undefined ? !event.replayed : event === last);
  const watched = await gather(call, watch, source, {
    stopOnClosed: args.stop_on_closed,
    endsWith: (event) => (event.type === "permission" && isNew(event) ? "permission" : undefined),
  });

  if (descriptor && seemsUnknown(watched.collection)) {
    const path = sessionPath(session_id, "messages", args.dir);
    const answer = await ask(descriptor, path, call.signal, { statusOnly: true, ms: LOOK_UP_MS }).catch(
      () => undefined,
    );
    if (answer?.http === 404) throw unknownSession(session_id, answer);
  }
  const more = since !== undefined && taken < past.length;
  const cursor = more ? readPast(call, session_id, since, taken).cursor : watched.cursor;
  return reply({ ok: true, ...watchFields(watch, { ...watched, cursor }, turn, doubts), more });
}

export const watchEvents = defineMimoTool({
  name: "mimo_watch_events",
  description:
    "Collect the live events of a MiMo Desktop session: busy, text-partial (the answer so far), ui, permission, " +
    "idle. Stops after timeout_seconds (15), max_events (50), idle_timeout_seconds of silence (8), at a permission " +
    "request or when the stream closes, and says which. A turn has ended at the first idle event after a busy. " +
    "The session is followed afterwards: pass the result's cursor as since to get what happened in between.",
  input,
  effect: "reads",
  run,
});
