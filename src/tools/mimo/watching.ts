import { map, type Observable } from "rxjs";
import { z } from "zod";
import { type Descriptor, placesFor } from "../../../adapters/mimo/descriptor.js";
import { type Collection, type CollectOptions, collect } from "../../../streams/mimo/collect.js";
import type { MimoSignal } from "../../../streams/mimo/signals.js";
import type { Turn } from "../../../streams/mimo/turn.js";
import { first } from "../../../streams/wait.js";
import type { ToolCall } from "../kit/call.js";
import { type Kept, keep, report } from "./report.js";

const MAX_BYTES = 512 * 1024;

export const includePings = z.boolean().default(false).describe("List keep-alive pings as events. Default false.");

export interface WatchedSession {
  /** Says where MiMo listens. It is absent while MiMo doesn't run. */
  descriptor?: Descriptor;
  session_id: string;
  dir?: string;
}

export interface Watch extends WatchedSession {
  /** The time limit that applies. */
  seconds: number;
  idle_timeout_seconds: number;
  max_events: number;
  include_pings: boolean;
}

export interface Watched {
  collection: Collection<Kept>;
  /** The journal's, just after the last event that was collected. */
  cursor: string;
}

/** Has the daemon go on reading the session. `joining`: its connection is open, and must not be let go meanwhile. */
export function follow(
  { core, session }: ToolCall,
  { descriptor, session_id, dir }: WatchedSession,
  joining: boolean,
): void {
  const { mimo_descriptor, mimo_follow_s } = session.settings();
  const following = { places: placesFor(mimo_descriptor), session: session_id, dir };
  core.mimo.follow({ ...following, joining: joining ? descriptor : undefined }, mimo_follow_s * 1000);
}

/** All that MiMo says of a session that it doesn't know. */
export function seemsUnknown({ items, reason }: Collection<Kept>): boolean {
  return reason === "closed" && items.map(({ summary }) => summary.type).join() === "meta,closed";
}

export function gather(
  call: ToolCall,
  watch: Watch,
  source: Observable<MimoSignal>,
  options: Pick<CollectOptions<Kept>, "stopOnClosed" | "makesRoom" | "endsWith" | "stop$">,
): Promise<Watched> {
  const { mimo, clock } = call.core;
  let count = 0;
  const watched = source.pipe(
    collect({
      clock,
      timeoutMs: watch.seconds * 1000,
      silenceMs: watch.idle_timeout_seconds * 1000,
      maxEvents: watch.max_events,
      maxBytes: MAX_BYTES,
      pings: watch.include_pings,
      keep: (event, ms) => {
        call.progress(`Watching MiMo: ${++count} events`);
        return keep(event, ms);
      },
      ...options,
    }),
    // In the same tick as the stop: the next event may be in the chunk that is being read.
    map((collection) => {
      const cursor = mimo.cursor();
      const open = !["closed", "eof", "reader_error"].includes(collection.reason);
      if (!seemsUnknown(collection)) follow(call, watch, open);
      return { collection, cursor };
    }),
  );
  return first(watched, call.signal);
}

export function watchFields(watch: Watch, { collection, cursor }: Watched, turn: Turn, doubts?: string[]): object {
  const { descriptor, session_id, seconds } = watch;
  return {
    session_id,
    http: 200,
    ...(turn.permission !== undefined && {
      permission: turn.permission,
      next_action:
        "MiMo waits for a permission that only the person can give, in MiMo's window. Ask them to answer it, then " +
        "call mimo_watch_events with this cursor as since. Don't send the message again.",
    }),
    ...report(collection, doubts),
    cursor,
    budget: {
      collection_budget_s: seconds,
      note: "Includes the time to connect, and is cut short where the call would otherwise pass 60 s.",
    },
    desktop_api: { port: descriptor?.port ?? null, pid: descriptor?.pid ?? null },
  };
}
