/** A task is done once, by an agent or by hand, and then run as a flow with other inputs. */
import { setTimeout as delay } from "node:timers/promises";
import { personAt } from "../../support/person.js";
import type { Connection } from "../../support/product.js";
import type { Call } from "../rig/peers.js";
import { repeat } from "../rig/rows.js";
import { type Ours, withDesktop, withOurs } from "../rig/scene.js";
import { pressOn, type Task, type Trial } from "../tasks/task.js";

/** A model's turn between its last action and `save`. */
const TURN_MS = 1000;

export interface Replays {
  wrong: number;
  /** The times of the runs, and of the same task with a call for each step. */
  flowMs: number[];
  singlesMs: number[];
}

const callerOf =
  (client: Connection): Call =>
  async (tool, args) => {
    const { text, isError } = await client.call(tool, args);
    if (isError) throw new Error(`${tool} failed: ${text}`);
    return text;
  };

const oneByOne =
  (call: Call): Call =>
  async (tool, args) => {
    if (tool !== "steps") return call(tool, args);
    const answers = [];
    for (const { tool: name, ...own } of args.steps as { tool: string }[]) answers.push(await call(name, own));
    return answers.join("\n");
  };

async function save({ product }: Ours, trial: Trial) {
  const call = callerOf(await product.connect({ structured: false }));
  trial.begin?.();
  await trial.knowing(call);
  await delay(TURN_MS);
  // A task that only looks leaves nothing to save.
  const steps = trial.inputs ? undefined : [{ tool: "wait_for", target: "dialog" }];
  return call("flow", { action: "save", name: "task", inputs: trial.inputs, steps });
}

async function record({ product }: Ours, env: NodeJS.ProcessEnv, { byHand, inputs }: Trial) {
  const cli = async (...args: string[]) => {
    const { code, stdout, stderr } = await product.cli(["flow", ...args]);
    if (code !== 0) throw new Error(stderr);
    return stdout;
  };
  const person = personAt(env, await product.connect());
  await cli("record", "task", "--window", byHand.window);
  await byHand.play(person);
  return cli(
    "stop",
    ...Object.entries({ ...inputs, ...byHand.inputs }).flatMap(([name, value]) => ["--input", `${name}=${value}`]),
  );
}

export function replay(task: Task, { runs, singles = 0, byHand = false }): Promise<Replays> {
  return withDesktop((desktop) =>
    withOurs(desktop, async (ours) => {
      const until = async (args: Record<string, unknown>) => {
        if ((await ours.call("wait_for", { timeout_s: 55, ...args })).startsWith("not matched"))
          throw new Error(`${task.name} could not be set up: ${JSON.stringify(args)}`);
      };
      const { prepare } = await task.open({ desktop, press: pressOn(desktop), until, varies: true });
      const shown = await prepare(0);
      const saved = await (byHand ? record(ours, desktop.env, shown) : save(ours, shown));
      if (process.env.BENCH_VERBOSE) console.error(saved);
      await shown.end?.();
      const attempt = async (run: number, work: (trial: Trial, call: Call) => Promise<string>) => {
        const [trial, client] = await Promise.all([prepare(run), ours.product.connect({ structured: false })]);
        // The set-up's keys are the person's, and real input would wait for their pause on our clock.
        if (singles > 0) await delay(TURN_MS);
        const started = performance.now();
        trial.begin?.();
        const answer = await work(trial, callerOf(client)).catch((error) => error as Error);
        const ms = performance.now() - started;
        const right = typeof answer === "string" && (await trial.isRight(answer));
        if (!right) console.error(`${task.name}, run ${run}: wrong. ${String(answer).slice(0, 1500)}\n${saved}`);
        await Promise.all([trial.end?.(), client.close()]);
        return { ms, right };
      };
      const replays = await repeat(runs, (at) =>
        attempt(1 + at, ({ inputs }, call) => call("flow", { name: "task", inputs })),
      );
      const single = await repeat(singles, (at) =>
        attempt(1 + runs + at, (trial, call) => trial.knowing(oneByOne(call))),
      );
      return {
        wrong: replays.filter(({ right }) => !right).length,
        flowMs: replays.map(({ ms }) => ms),
        singlesMs: single.map(({ ms }) => ms),
      };
    }),
  );
}
