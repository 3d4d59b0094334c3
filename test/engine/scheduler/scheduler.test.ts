import fc from "fast-check";
import { asyncScheduler } from "rxjs";
import { expect, it, vi } from "vitest";
import { Hands } from "../../../src/engine/scheduler/hands.js";
import { MAX_RUN_MS, MAX_WAIT_MS, Scheduler } from "../../../src/engine/scheduler/scheduler.js";
import { Meter } from "../../../streams/counters.js";
import { DeskError } from "../../../streams/errors.js";
import { NEVER_ABORTED, sleep } from "../../../streams/wait.js";
import { pass, useFakeTime } from "../../streams/mirror/application.js";
import { SEEDED } from "../../support/marbles.js";

useFakeTime();

function open(onPause = () => {}) {
  const meter = new Meter();
  const scheduler = new Scheduler(asyncScheduler, meter, onPause);
  const [states, started] = [[], []];
  scheduler.activity$.subscribe(({ state }) => states.push(state));
  let [count, running] = [0, 0];
  /** A job that takes `ms`, and 5 more to let go of its keys. */
  function submit(ms) {
    const job = { number: count++, caller: new AbortController(), outcome: undefined };
    const work = async (signal) => {
      started.push({ number: job.number, alongside: running++ });
      try {
        await sleep(ms, asyncScheduler, signal);
      } finally {
        await sleep(5, asyncScheduler, NEVER_ABORTED);
        running--;
      }
    };
    scheduler.run("click", job.caller.signal, work).then(
      () => Object.assign(job, { outcome: "ok" }),
      ({ code, delivered }) => Object.assign(job, { outcome: code, delivered }),
    );
    return job;
  }
  return { scheduler, meter, states, started, submit };
}

it("lets 16 wait, and tells the 17th at once that it is busy", async () => {
  const { submit, states } = open();
  const jobs = Array.from({ length: 18 }, () => submit(10));
  await pass();
  expect(jobs.filter(({ outcome }) => outcome)).toMatchObject([{ number: 17, outcome: "busy", delivered: "no" }]);
  await pass(1000);
  expect(jobs.filter(({ outcome }) => outcome === "ok")).toHaveLength(17);
  expect([states.indexOf("idle"), vi.getTimerCount()]).toEqual([states.length - 1, 0]);
});

it("bounds the wait and the run", async () => {
  const { submit } = open();
  const [long, waiting] = [submit(60_000), submit(1)];
  await pass(MAX_WAIT_MS);
  expect([long.outcome, waiting.outcome]).toEqual([undefined, "busy"]);
  await pass(MAX_RUN_MS - MAX_WAIT_MS + 5);
  expect(long.outcome).toBe("timeout");
});

it("cancels a job that runs or waits, and never starts the latter", async () => {
  const { submit, started } = open();
  const jobs = [submit(1000), submit(1000), submit(10)];
  jobs[1].caller.abort();
  jobs[0].caller.abort();
  await pass(20);
  expect(jobs).toMatchObject([{ outcome: "cancelled" }, { outcome: "cancelled", delivered: "no" }, { outcome: "ok" }]);
  expect(started.map(({ number }) => number)).toEqual([0, 2]);
});

it("stops everything on pause, even if the pause can't be stored", async () => {
  const { scheduler, submit, states } = open((paused) => {
    if (paused) throw new Error("disk full");
  });
  const jobs = [submit(1000), submit(1000)];
  expect(() => scheduler.pause()).toThrow("disk full");
  jobs.push(submit(1));
  await pass(10);
  expect([jobs.map(({ outcome }) => outcome), states.at(-1)]).toEqual([["blocked", "blocked", "blocked"], "paused"]);
  scheduler.resume();
  const next = submit(1);
  await pass(10);
  expect(next.outcome).toBe("ok");
});

it("runs one at a time and in order, and answers and counts every job", async () => {
  const step = fc.oneof(
    { weight: 5, arbitrary: fc.record({ submit: fc.constantFrom(0, 30, 9000, 50_000) }) },
    fc.record({ cancel: fc.nat(30) }),
    fc.record({ wait: fc.constantFrom(0, 5, 35, 15_000) }),
    fc.record({ call: fc.constantFrom("pause", "resume", "resume") }),
  );
  const check = async (steps) => {
    const { scheduler, meter, started, submit } = open();
    const jobs = [];
    for (const each of steps) {
      if ("submit" in each) jobs.push(submit(each.submit));
      else if ("cancel" in each) jobs[each.cancel % jobs.length]?.caller.abort();
      else if ("wait" in each) await pass(each.wait);
      else scheduler[each.call]();
    }
    await Promise.all([scheduler.idle(), vi.runAllTimersAsync()]);
    expect(started).toEqual(started.toSorted((a, b) => a.number - b.number).map((job) => ({ ...job, alongside: 0 })));
    expect(jobs.filter(({ outcome }) => !outcome)).toEqual([]);
    expect([meter.produced, meter.delivered, meter.lost]).toEqual([
      jobs.length,
      started.length,
      jobs.length - started.length,
    ]);
  };
  await fc.assert(fc.asyncProperty(fc.array(step, { maxLength: 40, size: "max" }), check), { ...SEEDED, numRuns: 60 });
});

it("releases what may be down, last first, and tries again what failed", async () => {
  const sent = [];
  let broken = false;
  const send = async (name, down) => {
    if (broken) throw new Error("helper down");
    sent.push(`${down ? "+" : "-"}${name}`);
  };
  const hands = new Hands({ key: send, button: send });
  const drag = () => {
    broken = true;
    return hands.button("left", true, NEVER_ABORTED);
  };
  await expect(hands.holding(["Control", "Shift"], NEVER_ABORTED, drag)).rejects.toThrow("helper down");
  await hands.releaseAll();
  broken = false;
  await hands.releaseAll();
  await hands.releaseAll();
  expect(sent).toEqual(["+Control", "+Shift", "-left", "-Shift", "-Control"]);
});

it("releases a button once the helper is back, with no further job, but not a key that was pressed anew", async () => {
  const down = new Set<string>();
  let broken = false;
  const send = async (name, isDown) => {
    if (broken) throw new Error("The helper has not started.");
    down[isDown ? "add" : "delete"](name);
  };
  const [hands, { signal }] = [new Hands({ key: send, button: send }), new AbortController()];
  await hands.button("left", true, signal);
  await hands.key("shift", true, signal);
  broken = true;
  await hands.releaseAll();
  broken = false;
  await hands.key("shift", true, signal);
  await vi.waitFor(() => expect([...down]).toEqual(["shift"]), 20_000);
});

it("notes a key before it goes down, and releases what an earlier daemon noted", async () => {
  const steps = [];
  const send = async (name, down) => {
    if (name === "Nonsense") throw new DeskError("invalid", "No such key.");
    steps.push(`${down ? "+" : "-"}${name}`);
  };
  const note = { inherited: ["key Shift", "key Nonsense", "button left"], write: (names) => steps.push(names) };
  const hands = new Hands({ key: send, button: send }, note);
  await vi.waitFor(() => expect(steps).toEqual(["-left", "-Shift", []]));
  await hands.holding([" "], NEVER_ABORTED, async () => {});
  expect(steps.slice(3)).toEqual([["key  "], "+ ", "- ", []]);
});
