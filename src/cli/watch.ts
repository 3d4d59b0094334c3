import { styleText } from "node:util";
import type { Event, Kind } from "../../streams/model.js";
import { safeJson } from "../../streams/text.js";
import { note, print } from "../base/output.js";
import { failureOf } from "../client/client.js";
import { eventLines } from "../engine/render/events.js";
import { connect } from "./tool-commands.js";

const WAIT_S = 50;
const COLOURS: Record<string, "green" | "red" | "yellow"> = { "+": "green", "-": "red", "~": "yellow" };

export interface WatchOptions {
  seconds?: number;
  kinds?: Kind[];
  window?: string;
  json?: boolean;
}

/** The event's lines under its local time, coloured where `stream` is a terminal that wants colour. */
export function readable(event: Event, stream: NodeJS.WritableStream = process.stdout): string {
  const time = new Date(event.at).toTimeString().slice(0, 8);
  const lines = eventLines(event).map((line, at) => {
    const margin = at === 0 ? styleText("dim", time, { stream }) : " ".repeat(time.length);
    return `${margin} ${styleText(COLOURS[line.trimStart().charAt(0)] ?? "cyan", line, { stream })}`;
  });
  return lines.join("\n");
}

/** Pulls by cursor, so a slow terminal costs the daemon nothing, and what it missed is counted. */
export async function watch({ seconds = Infinity, kinds, window, json }: WatchOptions): Promise<void> {
  const client = await connect({ tools: "core", structured: true, readOnly: true });
  process.once("SIGINT", () => process.exit());
  if (!json) note(`watching${seconds === Infinity ? "; Ctrl+C ends it" : ` for ${seconds} s`}`);
  const end = performance.now() + seconds * 1000;
  for (let left = seconds; left > 0; left = (end - performance.now()) / 1000) {
    const outcome = await client.call("watch", { kinds, window, timeout_s: Math.min(left, WAIT_S) }).catch((error) => {
      if (!client.stopped) throw error;
    });
    if (!outcome) return note("the daemon was stopped");
    if (outcome.isError) throw failureOf(outcome);
    const { events, lost } = outcome.data as { events: Event[]; lost: number };
    if (lost > 0) note(`${lost} events were lost, since they were read too slowly`);
    for (const event of events) await print(json ? safeJson(event) : readable(event));
  }
}
