/** Runs one task on a desktop of its own, by each caller. */
import { setTimeout as delay } from "node:timers/promises";
import type { PrivateDesktop } from "../../../adapters/private-desktop/index.js";
import { type Call, withPeer } from "../rig/peers.js";
import { median, repeat } from "../rig/rows.js";
import { withDesktop, withOurs } from "../rig/scene.js";
import { pressOn, type Room, type Task, type Trial } from "./task.js";

/** Between a peer's calls, for a model's turn: their actions answer before the application has reacted. */
const TURN_MS = 500;

export type Caller = "knowing" | "newcomer" | "xa11y" | "Playwright";

export interface Outcome {
  caller: Caller;
  right: boolean;
  calls: number;
  characters: number;
}

async function attempt(task: Task, trial: Trial, caller: Caller, call: Call, turnMs = 0): Promise<Outcome> {
  const said: string[] = [];
  const counted: Call = async (tool, args) => {
    if (said.length > 0) await delay(turnMs);
    try {
      said.push(await call(tool, args));
      return said.at(-1) as string;
    } catch (error) {
      said.push((error as { text?: string }).text ?? "");
      throw error;
    }
  };
  let right = false;
  let problem = "";
  try {
    trial.begin?.();
    right = await trial.isRight((await trial[caller]?.(counted)) ?? "");
  } catch (error) {
    problem = (error as Error).message;
  }
  if (!right) console.error(`${task.name}, ${caller}: wrong. ${problem}\n${said.join("\n--\n").slice(-4000)}\n`);
  await trial.end?.();
  return { caller, right, calls: said.length, characters: said.join("").length };
}

function summary(outcomes: Outcome[]): string {
  const callers = [...new Set(outcomes.map(({ caller }) => caller))];
  const line = (caller: Caller) => {
    const own = outcomes.filter((each) => each.caller === caller);
    const [calls, characters] = [median(own.map((each) => each.calls)), median(own.map((each) => each.characters))];
    return `${caller} ${own.filter(({ right }) => right).length}/${own.length} right, ${calls} calls, ${characters} characters`;
  };
  return callers.map(line).join("; ");
}

/** Gives a desktop to the work, with the person's keyboard if that is not xdotool. */
type Site = <T>(work: (desktop: PrivateDesktop, press?: Room["press"]) => Promise<T>) => Promise<T>;

export function runTask(task: Task, runs: { ours: number; peers: number }, on: Site = withDesktop): Promise<Outcome[]> {
  const started = performance.now();
  return on((desktop, press = pressOn(desktop)) =>
    withOurs(desktop, async (usher) => {
      const until = async (args: Record<string, unknown>) => {
        const text = await usher.call("wait_for", { timeout_s: 55, ...args });
        if (text.startsWith("not matched"))
          throw new Error(`${task.name} could not be set up: ${JSON.stringify(args)}`);
      };
      const { url, prepare } = await task.open({ desktop, press, until });
      const outcomes = await repeat(runs.ours, async (run) => {
        // A new connection has no working window, and has seen nothing.
        const [trial, client] = await Promise.all([prepare(run), usher.product.connect({ structured: false })]);
        const call: Call = async (tool, args) => {
          const { text, isError } = await client.call(tool, args);
          if (isError) throw new Error(`${tool} failed: ${text}`);
          return text;
        };
        return attempt(task, trial, run % 2 === 0 ? "knowing" : "newcomer", call).finally(() => client.close());
      });
      let run = runs.ours;
      for (const name of runs.peers > 0 ? (task.peers ?? []) : []) {
        const theirs = await withPeer(name, desktop, ({ call }) =>
          repeat(runs.peers, async () => {
            const trial = await prepare(run++, name);
            if (name === "Playwright") await call("browser_navigate", { url });
            return attempt(task, trial, name, call, TURN_MS);
          }),
        );
        outcomes.push(...(theirs ?? []));
      }
      console.error(`${task.name} (${Math.round((performance.now() - started) / 1000)} s): ${summary(outcomes)}`);
      return outcomes;
    }),
  );
}
