/** The eight clients. Each is a host of its own, with its own relay. */
import type { Connection } from "../support/product.js";
import { connectDeaf, RESOURCES } from "./deaf.js";
import { Follower } from "./follower.js";
import { BUTTONS } from "./ledger.js";
import type { Dice, Loops } from "./loops.js";
import type { World } from "./world.js";

export interface Clients {
  /** Reads only when it is told to, and so falls off the journal. */
  laggard: Follower;
  /** A relay that is not read can't notice a new daemon, so each daemon gets a deaf client of its own. */
  renewDeaf(): Promise<void>;
  /** So that what the product loads on first use is there before its memory is read. */
  lookEveryWay(): Promise<void>;
  close(): Promise<void>;
}

function act(world: World, [clicker, pointer, typist]: Connection[]): void {
  const { actors, applications, record } = world;
  const book = (client: Connection, what: string, aimed: boolean, tool: string, args: object) => {
    const { ledger } = applications;
    return ledger.book(what, aimed, () => record.call(client, tool, { window: ledger.application.title, ...args }));
  };
  actors.add(600, (dice) => {
    const id = `${dice.below(BUTTONS)}`;
    return book(clicker, id, true, "click", { target: `button "Button ${id}"`, route: "pattern" });
  });
  actors.add(1200, (dice) => {
    const how = dice.pick([
      { route: "foreground" },
      { route: "foreground", modifiers: ["shift"] },
      { route: "background" },
    ]);
    return book(pointer, "Count", false, "click", { target: 'button "Count"', ...how });
  });
  actors.add(1200, (dice) => {
    const text = applications.ledger.token();
    const method = dice.pick(["auto", "unicode", "clipboard"]);
    return book(typist, text, false, "type", { target: 'textbox "Notes"', text, method });
  });
}

const looksAt = (window: string): [string, { [name: string]: unknown }][] => [
  ["map", { window }],
  ["map", { window, since: "last" }],
  ["map", { window, rects: true, limit: 500 }],
  ["map", {}],
  ["read", { window }],
  ["shot", { window }],
  ["wait_for", { window, text: "never there", timeout_s: 0.3 }],
  ["windows", {}],
  ["status", {}],
];

function look({ applications, record }: World, client: Connection, dice: Dice): Promise<unknown> {
  return record.call(client, ...dice.pick(looksAt(dice.pick(applications.all).title)));
}

/** Connects, looks, and hangs up in the middle of a wait. */
async function visit(world: World, dice: Dice): Promise<void> {
  const client = await world.machine.product.connect();
  await client.subscribeResource({ uri: dice.pick(RESOURCES) });
  const waiting = client.call("wait_for", { text: "never there", timeout_s: 50 }).catch(() => {});
  await look(world, client, dice);
  await client.close();
  await waiting;
  world.record.count("visits");
}

export async function startClients(world: World): Promise<Clients> {
  const { machine, mimo, record } = world;
  const readers: Loops = world.readers;
  const staying = await Promise.all(Array.from({ length: 6 }, () => machine.product.connect()));
  const [looker, watcher, talker] = staying.slice(3);
  let hangUp = connectDeaf(machine.product);

  act(world, staying);
  readers.add(400, (dice) => look(world, looker, dice));
  readers.add(8000, (dice) => visit(world, dice));
  for (const uri of RESOURCES) await watcher.subscribeResource({ uri });
  const follower = new Follower(watcher, "the watcher", record);
  readers.add(1000, () => follower.catchUp());
  let turns = 0;
  readers.add(3000, () => {
    const turn = { session_id: mimo.server.session, message: `Turn ${++turns}`, model: "stand-in/none" };
    return record.call(talker, "mimo_send_and_watch", { ...turn, timeout_seconds: 2 });
  });

  return {
    laggard: new Follower(looker, "the laggard", record),
    async renewDeaf() {
      await hangUp();
      hangUp = connectDeaf(machine.product);
    },
    async lookEveryWay() {
      for (const each of looksAt(world.applications.flooder.title)) await record.call(looker, ...each);
    },
    close: async () => void (await Promise.all([hangUp(), ...staying.map((client) => client.close())])),
  };
}
