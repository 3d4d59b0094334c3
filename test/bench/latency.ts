/**
 * From a change in the application to the moment at which a watcher knows of it.
 *
 * A change is a slider's value or a button's name, and they come 400 ms apart. The clock starts at the request for it.
 *
 * - The subscriber, 40 changes: the clock stops at the first notice of `deskwatch://events` that was sent once the
 *   journal held the change.
 * - The bare listener is pyatspi's, reads nothing, and hears the same changes. Its first event counts.
 * - A rule, 40 more changes, on a daemon that follows nothing else: the clock stops at the client's channel message.
 * - The poller gets 20 more.
 */
import { setTimeout as delay } from "node:timers/promises";
import { ResourceUpdatedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import type { Event } from "../../streams/model.js";
import { startBaseline, type Walk } from "./rig/baseline.js";
import { monotonicMs } from "./rig/processes.js";
import { type Group, percentile, type Row, repeat, timesLess, within } from "./rig/rows.js";
import { channelOf, inBothScenes, type Scene, wholeMap, withOurs } from "./rig/scene.js";

const GAP_MS = 400;
const EVENTS = { uri: "deskwatch://events" };

/** Changes to rising numbers, from `first`. */
function makeChanges({ app }: Scene, first: number, count: number) {
  return repeat(count, async (index) => {
    const [at] = await Promise.all([app.change(first + index), delay(GAP_MS)]);
    return { to: first + index, at };
  });
}

function missed(who: string, to: number): never {
  throw new Error(`${who} never heard of change ${to}.`);
}

/** Ours and the bare listener's, of the same changes. */
function pushed(scene: Scene, count: number) {
  const { desktop, app } = scene;
  return withOurs(desktop, async (ours) => {
    const notices: { at: number; date: number }[] = [];
    ours.client.setNotificationHandler(ResourceUpdatedNotificationSchema, () => {
      notices.push({ at: monotonicMs(), date: Date.now() });
    });
    const listener = await startBaseline(desktop, "listen", app.pid);
    await ours.client.subscribeResource(EVENTS);
    await wholeMap(ours, app.elements);
    await makeChanges(scene, 2, 2);
    const changes = await makeChanges(scene, 4, count);
    const heard = await listener.stop();
    const events: Event[] = JSON.parse((await ours.client.readResource(EVENTS)).contents[0].text).events;
    const tells = (event: Event, to: number) =>
      event.kind === "ui" && event.changes.some((each) => Number(app.changed.exec(JSON.stringify(each))?.[1]) === to);
    return {
      // A notice counts only if the change was in the journal by then.
      ours: changes.map(({ to, at }) => {
        const journaled = Date.parse(events.find((event) => tells(event, to))?.at ?? "");
        return (notices.find(({ date }) => date >= journaled) ?? missed("The subscriber", to)).at - at;
      }),
      bare: changes.map(({ to, at }) => (heard.find((each) => each.at > at) ?? missed("The listener", to)).at - at),
    };
  });
}

/** Each change has a rule of its own, since one that fired this often would be held. */
function fired({ desktop, app }: Scene, first: number, count: number): Promise<number[]> {
  return withOurs(desktop, async ({ client, call }) => {
    const heard = channelOf(client);
    const times = await repeat(count + 2, async (index) => {
      await call("rule", { name: "next", once: true, when: app.shows(first + index) });
      await delay(GAP_MS);
      const at = await app.change(first + index);
      return (await heard.next("fired")) - at;
    });
    return times.slice(2);
  });
}

/** The poller knows of a change at the end of the first walk that shows it, or a later one. */
async function polled(scene: Scene, first: number, count: number): Promise<number[]> {
  const { desktop, app } = scene;
  const poller = await startBaseline(desktop, "poll", app.pid);
  const changes = await makeChanges(scene, first, count);
  const shows = ({ lines }: Walk, to: number) => lines.some((line) => Number(app.changed.exec(line)?.[1]) >= to);
  const walks = [await poller.next()];
  for (let last = walks[0]; !shows(last, first + count - 1); walks.push(last)) {
    if (last.started > changes[count - 1].at + GAP_MS) missed("The poller", first + count - 1);
    last = await poller.next();
  }
  await poller.stop();
  return changes.map(({ to, at }) => (walks.find((walk) => shows(walk, to)) as Walk).ended - at);
}

const group: Group = ({ quick }) =>
  inBothScenes(async (scene): Promise<Row[]> => {
    const { ours, bare } = await pushed(scene, quick ? 20 : 40);
    const rule = await fired(scene, 2, quick ? 20 : 40);
    const poller = await polled(scene, 60, quick ? 10 : 20);
    const row = (against: string, samples: number[]) => ({
      name: `Change to subscriber against ${against}, p95, ${scene.app.label}`,
      unit: "ms",
      ours: percentile(ours, 0.95),
      baseline: percentile(samples, 0.95),
    });
    return [
      { ...row("the poller", poller), target: timesLess(20), goal: timesLess(50), minor: scene.app.label !== "page" },
      { ...row("a bare listener", bare), goal: within(2, 10), minor: true },
      {
        ...row("the poller", poller),
        name: `Change to a rule's message against the poller, p95, ${scene.app.label}`,
        ours: percentile(rule, 0.95),
        target: timesLess(50),
      },
    ];
  });

export default group;
