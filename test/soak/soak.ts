/**
 * The course of a soak. The load runs throughout. In the first part everything is killed in turn, in the second all but
 * the daemon, and in the third nothing, since only a process that lives can show a leak.
 */
import { setTimeout as sleep } from "node:timers/promises";
import { Applications } from "./applications.js";
import { type Clients, startClients } from "./clients.js";
import { booksBalance, logIsClean, mimoBalances, mirrorsEqual, noneLeft } from "./ending.js";
import { Gauges } from "./gauges.js";
import { allReleased, type Kill, killsOf, recovery } from "./kills.js";
import { startLinux } from "./linux.js";
import { Dice, eventually, Loops } from "./loops.js";
import { Mimo } from "./mimo.js";
import { listenToProbes } from "./probes.js";
import type { Record } from "./record.js";
import { startWine } from "./wine.js";
import type { World } from "./world.js";

export interface SoakOptions {
  minutes: number;
  seed: number;
  wine: boolean;
}

/** Shares of the run. A slow machine still makes every kill once, and then has a last part of at least `calm`. */
const SHARES = { daemonKills: 0.2, kills: 0.5, calm: 0.25, warmUp: 0.125 };
const CALM_READINGS = 3;
const AUDIT_S = 30;
/** A run up to this long makes each kill once, and opens no browser. */
const SHORT_MINUTES = 5;

async function load(world: World, clients: Clients, seconds: number): Promise<Gauges> {
  const { record, dice, actors, readers, applications } = world;
  const gauges = new Gauges(world, 1000 * seconds * SHARES.warmUp);
  const measure = () =>
    Promise.all([actors.pause(), readers.pause()]).then(async () => {
      await applications.ledger.audit();
      await eventually("each process to answer its probe", () => gauges.read().then(() => true));
      for (const loops of [actors, readers]) loops.resume();
    });
  const pass = async (span: number) => {
    const until = record.seconds + span;
    while (until - record.seconds > AUDIT_S) {
      await sleep(1000 * AUDIT_S);
      await actors.whilePaused(() => applications.ledger.audit());
    }
    await sleep(Math.max(1000, 1000 * (until - record.seconds)));
  };
  const round = async (kills: Kill[]) => {
    for (const { name, run } of kills) {
      await pass(dice.below(10 * seconds) / 1000);
      record.say(`kill: ${name}`);
      await run();
      await recovery(world);
      record.count(`kills: ${name}`);
    }
  };
  const { ofDaemon, others } = killsOf(world, clients);
  await round(dice.shuffled(ofDaemon));
  const goesOn = (share: number) => seconds > 60 * SHORT_MINUTES && record.seconds < seconds * share;
  while (goesOn(SHARES.daemonKills)) await round(dice.shuffled([...ofDaemon, ...others]));
  await round(dice.shuffled(others));
  while (goesOn(SHARES.kills)) {
    await clients.lookEveryWay();
    await measure();
    await round(dice.shuffled(others));
  }

  record.say("no more kills");
  const end = Math.max(seconds, record.seconds + seconds * SHARES.calm);
  await Promise.all([pass(seconds * SHARES.warmUp), clients.lookEveryWay()]);
  for (let left = Math.max(CALM_READINGS, Math.round(seconds / 180)) - 1; left >= 0; left--) {
    await measure();
    await clients.laggard.catchUp();
    if (left > 0) await pass((end - record.seconds) / left);
  }
  return gauges;
}

async function finish(world: World, clients: Clients, gauges: Gauges): Promise<void> {
  const { record, machine, inspector } = world;
  gauges.judge();
  record.conclude(world.applications.bursts);
  await allReleased(world, "at the end");
  await record.check("losses", () => mimoBalances(world));
  await record.check("losses", () => booksBalance(world));
  const second = await machine.secondProduct();
  await record.check("mirror", async () => mirrorsEqual(world, await second.connect()));
  await Promise.all([second.stop(), clients.close(), inspector.close()]);
  await machine.product.cli(["stop"]);
  await record.check("orphans", () => noneLeft(world));
  await record.check("answers", () => logIsClean(world));
}

/** Rejects if the soak can't go on. What it found until then is in `record`. */
export async function soak({ minutes, seed, wine }: SoakOptions, record: Record): Promise<void> {
  const dice = new Dice(seed).fork();
  const loops = Array.from(
    { length: 4 },
    () => new Loops(dice.fork(), (error) => record.find("answers", error.message)),
  );
  const [actors, readers, lives, weather] = loops;
  const [probes, mimo] = [await listenToProbes(), new Mimo(record)];
  await mimo.start();
  const { descriptor, session } = mimo.server;
  const machine = await (wine ? startWine : startLinux)({
    env: probes.env,
    config: (path) => ({ mimo_descriptor: path(descriptor), mimo_sessions: [session], ocr_idle_s: 5, idle_exit_s: 30 }),
  });
  try {
    const applications = new Applications(machine, record, minutes > SHORT_MINUTES);
    const [inspector] = await Promise.all([machine.product.connect(), applications.renew()]);
    const world = { machine, probes, applications, mimo, record, dice, inspector, actors, readers, lives, weather };
    const clients = await startClients(world);
    applications.run(lives);
    mimo.run(weather);
    await recovery(world);
    for (const each of loops) each.resume();
    const gauges = await load(world, clients, 60 * minutes);
    await Promise.all(loops.map((each) => each.pause()));
    await finish(world, clients, gauges);
  } catch (error) {
    record.say(`The daemon's log ends:\n${machine.product.log().slice(-4000)}`);
    throw error;
  } finally {
    for (const each of loops) each.end();
    await Promise.allSettled(loops.map((each) => each.pause()));
    await Promise.all([machine.stop(), mimo.stop()]);
  }
}
