/** Starting a turn. It is submitted once: after a doubt, only the caller may try again. */

import { filter, mergeMap, ReplaySubject, race, Subject, tap, timeout, timer } from "rxjs";
import { z } from "zod";
import type { Descriptor } from "../../../adapters/mimo/descriptor.js";
import { type Answer, ask, sessionPath, toError } from "../../../adapters/mimo/http.js";
import { DeskError, hasCode, messageOf, toDeskError } from "../../../streams/errors.js";
import type { StopReason } from "../../../streams/mimo/collect.js";
import { isEvent, type MimoSignal } from "../../../streams/mimo/signals.js";
import { Turn } from "../../../streams/mimo/turn.js";
import { cut } from "../../../streams/text.js";
import { first } from "../../../streams/wait.js";
import type { ActionRecord } from "../../base/state/action-log.js";
import type { Call } from "../../engine/call/call.js";
import { answerIn, lastModel, messagesIn, summarise } from "../../engine/mimo/messages.js";
import type { Reply } from "../kit/tool.js";
import {
  anySessionId,
  clamped,
  defineMimoTool,
  dir,
  failure,
  findMimo,
  reply,
  sessionId,
  shortText,
  unknownSession,
} from "./common.js";
import { guardTurn, hearingEscape, type TurnCall } from "./halting.js";
import { follow, gather, includePings, type WatchedSession, watchFields } from "./watching.js";

const TURN_BYTES = 1_000_000;
const SUBMIT_MS = 30_000;
const META_MS = 2000;
/** MiMo writes `meta` just before it subscribes. */
const AFTER_META_MS = 50;
const RECONCILE_MS = 5000;
/** From the call's start. With the look at the history afterwards, this keeps it under the hosts' 60 s. */
const MAX_SECONDS = 52;
const SUMMARY_MESSAGES = 8;
const ANSWER_CHARS = 1_000_000;
const AFTER_ESCAPE =
  "The person pressed Escape. Ask them before you go on. Only they can stop the turn, in MiMo's window. Don't send the message again.";

const turnArguments = {
  message: z.string().min(1).describe("The text to send."),
  model: shortText.optional().describe("As provider/model. Default: the one that the session used last."),
  dir,
  perm: shortText.optional().describe("MiMo's permission mode. Without it, MiMo asks the person."),
  origin: shortText.optional().describe("Passed on to MiMo as it is."),
  files: z.array(shortText).optional().describe("Paths to attach."),
};

type Sending = WatchedSession & { descriptor: Descriptor } & z.output<z.ZodObject<typeof turnArguments>> & {
    plugins?: string[];
  };

/** Gives what enters a turn in the action log: by its refusal, or by MiMo's answer. A body to post is neither. */
function actionLogger(
  { core, session }: Call,
  tool: string,
): <T extends string | Answer>(work: Promise<T>) => Promise<T> {
  const started = core.clock.now();
  const write = (outcome: Pick<ActionRecord, "ok" | "code" | "delivered">): void => {
    const steps = outcome.delivered === "no" ? [] : [{ verb: "send_turn", app: "MiMo" }];
    core.actionLog.write({ tool, client: session.pid, ...outcome, elapsed_ms: core.clock.now() - started, steps });
  };
  return async (work) => {
    const result = await work.catch((thrown) => {
      const { code, data } = toDeskError(thrown);
      write({ ok: false, code, delivered: data?.delivered === "unknown" ? "unknown" : "no" });
      throw thrown;
    });
    if (typeof result === "string") return result;
    write(
      result.http === 202 ? { ok: true, delivered: "yes" } : { ok: false, code: toError(result).code, delivered: "no" },
    );
    return result;
  };
}

/** The body to post, or MiMo's refusal to show the session. It would accept a turn for one that it doesn't know. */
async function prepare(call: TurnCall, sending: Sending): Promise<string | Answer> {
  const { descriptor, session_id, message, dir, perm, origin, files, plugins } = sending;
  await guardTurn(call);
  const path = sessionPath(session_id, "messages", dir);
  const history = await ask(descriptor, path, call.signal, { statusOnly: !!sending.model }).catch((error) => {
    if (!hasCode(error, "unsupported")) throw error;
    throw new DeskError("invalid", "The session's history is past 16 MiB, too large to find its model in. Pass model.");
  });
  if (history.http === 404) throw unknownSession(session_id, history);
  if (history.http !== 200) return history;
  const model = sending.model ?? lastModel(messagesIn(history.body));
  if (!model) {
    throw new DeskError(
      "invalid",
      "The session's history names no model. Pass model, such as xiaomi/mimo-x-pro-preview.",
    );
  }
  const json = JSON.stringify({ message, model, dir, perm, origin, files, plugins });
  if (Buffer.byteLength(json) <= TURN_BYTES) return json;
  throw new DeskError(
    "invalid",
    `MiMo takes ${TURN_BYTES} bytes a turn. Put the text in a file, and pass it in files.`,
  );
}

async function submit(call: TurnCall, { descriptor, session_id }: Sending, json: string): Promise<Answer> {
  // Reading the history and opening the stream can take seconds, in which the person may have called a halt.
  await guardTurn(call);
  return ask(descriptor, sessionPath(session_id, "turns"), call.signal, { json, ms: SUBMIT_MS }).catch((thrown) => {
    const { code, message, delivered } = toDeskError(thrown);
    if (delivered === "no") throw thrown;
    const doubt = "The turn may have started: look at mimo_get_messages before you send it again.";
    throw new DeskError(code, `${message} ${doubt}`, { data: { delivered: "unknown" } });
  });
}

async function sendTurn(args: Omit<Sending, "descriptor">, call: TurnCall): Promise<Reply> {
  const { mimo, clock } = call.core;
  const sending = { ...args, descriptor: await findMimo(call) };
  const logged = actionLogger(call, "mimo_send_message");
  const prepared = await logged(prepare(call, sending));
  if (typeof prepared === "string" && call.session.settings().mimo_follow_s > 0) {
    follow(call, sending, true);
    const listening = mimo.events(sending.descriptor, args.session_id, args.dir).pipe(
      filter((signal) => isEvent(signal, "idle", "busy", "closed")),
      timeout({ first: META_MS, scheduler: clock }),
    );
    // The turn is sent without a listener too, and the next watch then reports the gap.
    await first(listening, call.signal).catch(() => {});
  }
  const cursor = mimo.cursor();
  const answer = typeof prepared === "string" ? await logged(submit(call, sending, prepared)) : prepared;
  const accepted = answer.http === 202;
  const note = accepted
    ? "The turn has started. Follow it with mimo_watch_events, passing this cursor as since."
    : `The turn was not accepted. ${toError(answer).message}`;
  return reply({ http: answer.http, accepted, session_id: args.session_id, body: answer.body, note, cursor });
}

export const sendMessage = defineMimoTool({
  name: "mimo_send_message",
  description:
    "Start a turn in a MiMo Desktop session, without waiting for its answer. Pass the result's cursor to " +
    "mimo_watch_events as since, to see the turn from its start. mimo_send_and_watch does both.",
  input: z.object({ session_id: anySessionId, ...turnArguments, plugins: z.array(shortText).optional() }),
  unlisted: ["plugins"],
  effect: "changes",
  run: hearingEscape(sendTurn),
});

const input = z.object({
  session_id: sessionId,
  ...turnArguments,
  timeout_seconds: clamped(20, 2, 60, "How long to wait for the turn's end:"),
  idle_timeout_seconds: clamped(12, 2, 30, "Stop after this much silence:"),
  max_events: clamped(80, 1, 200, "How many events to list; older ones give way:"),
  include_pings: includePings,
  reconcile_messages: z.boolean().default(true).describe("Add the session's last messages. Default true."),
});

function turnFields(outcome: Answer | DeskError): object {
  if (outcome instanceof DeskError) {
    return { ...failure(outcome), turn: { http: null, accepted: false, error: outcome.message, body: null } };
  }
  const refusal = outcome.http === 202 ? undefined : toError(outcome);
  const turn = { http: outcome.http, accepted: !refusal, error: refusal?.message ?? null, body: outcome.body };
  return refusal ? { ok: false, code: refusal.code, error: refusal.message, turn } : { ok: true, turn };
}

/** The history has the last word, since the stream's text may start anew at each step, or outgrow a line. */
async function conclude(
  call: Call,
  sending: Sending & { reconcile_messages: boolean },
  turn: Turn,
  sentAt: number,
): Promise<object> {
  const ended = turn.state === "ended";
  const streamSuffices = turn.text !== undefined && !turn.textLost;
  const path = sessionPath(sending.session_id, "messages", sending.dir);
  let history: Answer | undefined;
  let messages_error: string | undefined;
  try {
    if (sending.reconcile_messages || (ended && !streamSuffices)) {
      history = await ask(sending.descriptor, path, call.signal, { ms: RECONCILE_MS });
      if (history.http !== 200) throw toError(history);
    }
  } catch (error) {
    messages_error = messageOf(error);
  }
  const messages = messagesIn(history?.body);
  const stored = answerIn(messages, sentAt);
  const fromHistory = stored !== undefined && (stored.completed || !streamSuffices);
  const text = fromHistory ? stored.text : turn.text;
  const whole = fromHistory ? stored.completed : streamSuffices;
  return {
    turn_ended: ended,
    answer: null,
    [ended ? "answer" : "partial_answer"]: text === undefined ? null : cut(text, ANSWER_CHARS),
    answer_source: text === undefined ? null : fromHistory ? "messages" : "stream",
    answer_complete: ended && whole && (text?.length ?? 0) <= ANSWER_CHARS,
    ...(!ended && {
      next_action:
        "The turn may still be running. Call mimo_watch_events with this cursor as since. Don't send the message again.",
    }),
    ...(sending.reconcile_messages &&
      history?.http === 200 && { messages_summary: summarise(messages, SUMMARY_MESSAGES) }),
    messages_http: history?.http,
    messages_error,
  };
}

async function sendAndWatchTurn(args: z.output<typeof input>, call: TurnCall): Promise<Reply> {
  const { mimo, clock } = call.core;
  const started = clock.now();
  const sending = { ...args, descriptor: await findMimo(call) };
  const logged = actionLogger(call, "mimo_send_and_watch");
  const prepared = await logged(prepare(call, sending));
  if (typeof prepared !== "string") return reply({ ...turnFields(prepared), session_id: args.session_id, ...prepared });

  const turn = new Turn();
  // `open` and `meta` each start a wait, and the first to end says that the stream is ready.
  const waits$ = new ReplaySubject<number>(2);
  const stop$ = new Subject<StopReason>();
  let meta_received = false;
  const note = (signal: MimoSignal): void => {
    turn.note(signal);
    if (signal.kind === "open") waits$.next(META_MS);
    if (!isEvent(signal, "meta")) return;
    meta_received = true;
    waits$.next(AFTER_META_MS);
  };
  const source = mimo.events(sending.descriptor, args.session_id, args.dir).pipe(
    filter((signal) => !isEvent(signal, "gap")),
    tap(note),
  );
  const watch = {
    ...sending,
    seconds: Math.min(args.timeout_seconds, MAX_SECONDS - Math.round((clock.now() - started) / 1000)),
  };
  const watching = gather(call, watch, source, {
    stopOnClosed: true,
    makesRoom: true,
    stop$,
    endsWith: ({ type }) => {
      if (turn.state === "ended") return "turn_ended";
      return type === "permission" && ["sent", "running"].includes(turn.state) ? "permission" : undefined;
    },
  });
  const ready$ = waits$.pipe(mergeMap((ms) => timer(ms, clock)));
  if ((await first(race(ready$, watching), call.signal)) !== 0) {
    throw new DeskError(
      "interrupted",
      "The watch ended before MiMo's stream was ready, so nothing was sent. Try again.",
    );
  }

  turn.submit();
  const sentAt = Date.now();
  const outcome = await logged(submit(call, sending, prepared)).catch(toDeskError);
  const accepted = !(outcome instanceof DeskError) && outcome.http === 202;
  if (!accepted) stop$.next("not_accepted");
  else if (call.escaped.aborted) stop$.next("escape");
  call.escaped.addEventListener("abort", () => stop$.next("escape"));
  const watched = await watching;
  return reply({
    ...turnFields(outcome),
    ...(accepted && (await conclude(call, sending, turn, sentAt))),
    ...watchFields(watch, watched, turn),
    ...(watched.collection.reason === "escape" && { next_action: AFTER_ESCAPE }),
    subscription: {
      meta_received,
      note: meta_received
        ? "Listening began before the turn was sent."
        : "MiMo sent no meta, so the first events may be missing.",
    },
    flow: "subscribe, submit once, watch until the turn ends, read the history",
  });
}

export const sendAndWatch = defineMimoTool({
  name: "mimo_send_and_watch",
  description:
    "Send a message to a MiMo Desktop session and wait for the turn's end, up to timeout_seconds (20). Gives the " +
    "answer and the events. A permission request stops the wait: only the person can answer it. If the turn has not " +
    "ended, go on with mimo_watch_events and the result's cursor, and don't send the message again.",
  input,
  effect: "changes",
  run: hearingEscape(sendAndWatchTurn),
});
