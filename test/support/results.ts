/** Ways to ask the product, and to look into its answers. */
import { expect } from "vitest";
import type { Change, Element, Event } from "../../streams/model.js";
import type { Connection, Result } from "./product.js";

type Arguments = Record<string, unknown>;

/** Calls a tool that must succeed. */
export async function ok(client: Connection, tool: string, args: Arguments = {}): Promise<Result> {
  const result = await client.call(tool, args);
  expect(result.isError, `${tool} ${JSON.stringify(args).slice(0, 200)}: ${result.text}`).toBe(false);
  return result;
}

/** Calls a tool that must fail, and gives the failure. */
export async function refused(client: Connection, tool: string, args: Arguments = {}) {
  const result = await client.call(tool, args);
  expect(result.isError, `${tool} succeeded: ${result.text}`).toBe(true);
  return result.error;
}

export async function waitFor(client: Connection, args: Arguments): Promise<Result> {
  const result = await ok(client, "wait_for", { timeout_s: 40, ...args });
  expect(result.data.matched, `${JSON.stringify(args)}: ${result.text}`).toBe(true);
  return result;
}

export const changesIn = (events: Event[]): Change[] =>
  events.flatMap((each) => (each.kind === "ui" ? each.changes : []));

export async function elements(client: Connection, args: Arguments = {}): Promise<Element[]> {
  return (await ok(client, "map", { limit: 20_000, include_offscreen: true, ...args })).data.elements;
}

export async function elementNamed(client: Connection, name: string, args: Arguments = {}): Promise<Element> {
  const found = (await elements(client, { query: JSON.stringify(name), ...args })).filter((each) => each.name === name);
  expect(found, name).not.toEqual([]);
  return (found.find(({ role }) => role !== "text") ?? found[0]) as Element;
}

export const cursorNow = async (client: Connection): Promise<string> => (await ok(client, "status")).data.cursor;

/** Follows the journal from a cursor until the events so far satisfy `isDone`. */
export async function watchUntil(
  client: Connection,
  since: string,
  isDone: (events: Event[]) => boolean,
  args: Arguments = {},
) {
  const events: Event[] = [];
  for (let cursor = since, silent = 0; !isDone(events); ) {
    const { data } = await ok(client, "watch", { since: cursor, timeout_s: 10, max_events: 1000, ...args });
    events.push(...data.events);
    cursor = data.cursor;
    if (data.events.length === 0)
      expect(++silent, `still waiting, after ${JSON.stringify(events).slice(0, 3000)}`).toBeLessThan(3);
  }
  return events;
}

/** Repeatable random numbers in [0, 1). */
export function seeded(seed: number): () => number {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

/** The daemon's and its helpers'. */
export async function ourPids(client: Connection): Promise<number[]> {
  const { daemon, helpers } = (await ok(client, "status")).data;
  return [daemon, ...helpers].map(({ pid }) => pid);
}
