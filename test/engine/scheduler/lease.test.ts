import { asyncScheduler } from "rxjs";
import { expect, it } from "vitest";
import { Hands } from "../../../src/engine/scheduler/hands.js";
import { LEASE_MS, Lease } from "../../../src/engine/scheduler/lease.js";
import { MAX_WAIT_MS, MAX_WAITING, Scheduler } from "../../../src/engine/scheduler/scheduler.js";
import { Meter } from "../../../streams/counters.js";
import { NEVER_ABORTED as go } from "../../../streams/wait.js";
import { pass, useFakeTime } from "../../streams/mirror/application.js";

useFakeTime();

async function leased() {
  const story: string[] = [];
  const send = async (name, down) => void story.push(`${name} ${down ? "down" : "up"}`);
  const hands = new Hands({ key: send, button: send });
  const scheduler = new Scheduler(asyncScheduler, new Meter(), () => {});
  const lease = new Lease(hands, scheduler, asyncScheduler);
  const holder = new AbortController();
  const job = (owner, work) =>
    scheduler
      .run("job", go, () => work().then(() => hands.releaseAll().then(() => lease.review())), { owner })
      .catch((error) => story.push(error.message));
  const hold = (key) =>
    job(holder.signal, () => hands.key(key, true, go).then(() => lease.keep(holder.signal, { keys: [key] })));
  const other = () => job({}, async () => story.push("other"));
  await hold("Shift");
  return { story, hands, scheduler, holder, job, hold, other };
}

it("lets only the holder act until it lets go, however many wait", async () => {
  const { story, hands, holder, job, other } = await leased();
  for (let count = 0; count < MAX_WAITING; count++) other();
  await job(holder.signal, () => hands.holding(["Shift", "Control"], go, () => hands.key("a", true, go)));
  expect(story.splice(0)).toEqual(["Shift down", "Control down", "a down", "Control up", "a up"]);
  job(holder.signal, () => hands.key("Shift", false, go));
  await pass(1);
  expect(story).toEqual(["Shift up", ...Array(MAX_WAITING).fill("other")]);
});

it("ends 30 s after the first press, whatever was pressed since", async () => {
  const { story, hold, other } = await leased();
  await pass(LEASE_MS - 1000);
  await hold("a");
  other();
  await pass(999);
  expect(story.splice(0)).toEqual(["Shift down", "a down"]);
  await pass(2);
  expect(story).toEqual(["a up", "Shift up", "other"]);
});

it("ends when its client goes, and tells one who waited too long why", async () => {
  const { story, holder, other } = await leased();
  other();
  await pass(MAX_WAIT_MS);
  other();
  holder.abort();
  await pass(1);
  expect(story).toEqual(["Shift down", expect.stringContaining("held a key or button"), "Shift up", "other"]);
});

it("is not idle until the holder has let go", async () => {
  const { story, hands, scheduler, holder, job } = await leased();
  scheduler.idle().then(() => story.push("idle"));
  await job(holder.signal, () => hands.key("a", true, go));
  await pass(1);
  expect(story.splice(0)).toEqual(["Shift down", "a down", "a up"]);
  holder.abort();
  await pass(1);
  expect(story).toEqual(["Shift up", "idle"]);
});

it("lets go of the keys that it held for work that fails, but not of the lease's", async () => {
  const { story, hands } = await leased();
  const failing = () => Promise.reject(new Error("refused"));
  await expect(hands.holding(["Shift", "Control", "Alt"], go, failing)).rejects.toThrow("refused");
  expect(story).toEqual(["Shift down", "Control down", "Alt down", "Alt up", "Control up"]);
});
