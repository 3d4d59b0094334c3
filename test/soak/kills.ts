/** The kills, each with the recovery that must follow it. */
import { setTimeout as sleep } from "node:timers/promises";
import { elementNamed, ok } from "../support/results.js";
import type { Clients } from "./clients.js";
import { eventually } from "./loops.js";
import type { Part } from "./machine.js";
import type { World } from "./world.js";

export interface Kill {
  name: string;
  run(): Promise<void>;
}

const named = ({ probes }: World, name: string) => probes.alive().filter((probe) => probe.name === name);

async function killProcesses(world: World, ...names: string[]): Promise<void> {
  await eventually(`one process each of ${names}`, () => names.every((name) => named(world, name).length === 1));
  const victims = names.flatMap((name) => named(world, name));
  await world.machine.kill(victims.map(({ pid }) => pid));
  await eventually(`the end of ${names}`, () => !world.probes.alive().some((probe) => victims.includes(probe)));
}

/** Resolves when the product reads the ledger again. */
export function recovery({ inspector, applications }: World): Promise<void> {
  return eventually("the product to work again", async () => {
    const { data, text } = await ok(inspector, "map", { window: applications.ledger.application.title });
    if (data.stale || !text.includes('button "Count"')) throw new Error(text);
    return true;
  });
}

/** With no action under way, and none needed to bring it about. */
export function allReleased({ machine, record }: World, when: string): Promise<void> {
  return record.check("keys", () =>
    eventually(`the release of all keys ${when}`, async () => {
      const down = await machine.down();
      if (down.length > 0) throw new Error(down.join(", "));
      return true;
    }),
  );
}

/** Kills while Shift and the left button are held in a drag. */
async function inDrag(world: World, victims: string[]): Promise<void> {
  const { inspector, applications, machine } = world;
  let cancel = new AbortController();
  let dragging = false;
  const drag = async () => {
    dragging = true;
    cancel = new AbortController();
    const window = applications.ledger.application.title;
    const { ref, rect } = await elementNamed(inspector, "Canvas", { window, rects: true });
    const args = { target: ref, to_x: rect?.x, to_y: rect?.y, modifiers: ["shift"], duration_ms: 20_000 };
    await inspector.call("drag", { ...args, route: "foreground" }, { signal: cancel.signal });
  };
  const ended = () => {
    dragging = false;
  };
  await applications.ledger.audit();
  // A window that opens at the wrong moment has the drag refused.
  await eventually("a drag to begin", async () => {
    if (!dragging) drag().then(ended, ended);
    const press = (await applications.ledger.application.state()).pointer.findLast(({ type }) => type !== "move");
    return press?.type === "down" && /key.*button|button.*key/.test(`${await machine.down()}`);
  });
  await killProcesses(world, ...victims);
  await allReleased(world, `after the kill of ${victims.join(" and ")}`);
  cancel.abort();
}

/** The helper starts with the first call. */
async function inOcr(world: World): Promise<void> {
  const read = () => world.record.call(world.inspector, "ocr", { region: [0, 0, 300, 100] });
  await Promise.all([read(), killProcesses(world, "ocr")]);
  await eventually("OCR to work again", async () => !(await read()).isError);
}

async function ofPart(world: World, part: Part): Promise<void> {
  const { applications, actors, lives } = world;
  applications.doomed = true;
  await part.kill();
  await sleep(500);
  await part.restore();
  await actors.whilePaused(() =>
    lives.whilePaused(async () => {
      // It outlives the bus, but not the X server.
      await applications.ledger.application.state().then(
        () => applications.ledger.audit(),
        () => {},
      );
      await applications.renew();
    }),
  );
}

/** The kills of the daemon, and those that it lives through. */
export function killsOf(world: World, clients: Clients): { ofDaemon: Kill[]; others: Kill[] } {
  const [desktop, trees] = world.machine.helpers;
  const plain = (name: string): Kill => ({ name, run: () => killProcesses(world, name) });
  const held = (...names: string[]): Kill => ({
    name: `${names.join(" and ")}, in a drag`,
    run: () => world.actors.whilePaused(() => inDrag(world, names)),
  });
  return {
    // Of the two together the helper goes first: it would release the keys in the moment between.
    ofDaemon: [plain("daemon"), held("daemon"), held(desktop, "daemon")].map(({ name, run }) => ({
      name,
      run: () => run().then(clients.renewDeaf),
    })),
    others: [
      plain(desktop),
      held(desktop),
      plain(trees),
      { name: "ocr", run: () => inOcr(world) },
      ...world.machine.parts.map((part) => ({ name: part.name, run: () => ofPart(world, part) })),
    ],
  };
}
