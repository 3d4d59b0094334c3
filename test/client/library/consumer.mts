/** A program that uses the installed package. It compiles only against the right types, and prints the daemon's pid. */
import { connect, type Desk } from "deskwatch";

declare const process: { argv: string[] };

export async function typed(desk: Desk): Promise<string[]> {
  // @ts-expect-error `keys` is required
  await desk.call("press");
  // @ts-expect-error there is no such button
  await desk.call("click", { button: "top" });
  // @ts-expect-error `press` takes `keys`
  await desk.call("steps", { steps: [{ tool: "press", text: "a" }] });
  // @ts-expect-error only `ui` events have changes
  desk.windows$.subscribe((event) => event.changes);
  desk.watch({ kinds: ["ui"] }).subscribe((event) => event.changes);
  await desk.call("mimo_watch_events", { session_id: "a" });
  return (await desk.call("map")).elements.map(({ ref }) => ref);
}

const desk = await connect({ env: { DESKWATCH_HOME: process.argv[2] } });
console.log((await desk.call("status")).daemon.pid);
desk.close();
