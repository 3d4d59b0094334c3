/** Long waits as tasks, through the clients of both SDKs. */
import { Client as ModernClient } from "@modelcontextprotocol/client";
import { TasksClientExtension } from "@modelcontextprotocol/client/ext/tasks";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { toArrayAsync } from "@modelcontextprotocol/sdk/shared/responseMessage.js";
import {
  CallToolResultSchema,
  CreateTaskResultSchema,
  TaskStatusNotificationSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { describe, expect, it, vi } from "vitest";
import { KEEP_MS, KEPT_TASKS, WORKING_TASKS } from "../../../src/server/mcp/task-store.js";
import { DEMAND_MS } from "../../../streams/mirror/mirrors.js";
import { MemoryFixture } from "../../support/memory/fixture.js";
import { useMemoryStage } from "../../support/memory/stage.js";
import { ok, refused } from "../../support/results.js";

const INFO = { name: "test", version: "0" };
const MODERN = { versionNegotiation: { mode: { pin: "2026-07-28" } } };
const MINUTE = 60_000;
const DONE = { window: "Fixture", text: "Done", timeout_s: 86_400 };
/** A wait that reads no tree, and so costs a test little. */
const LATER = { window: "Later", timeout_s: 60 };
const stage = useMemoryStage();

const waitFor = (args) => ({ name: "wait_for", arguments: args });
const failureOf = (result) => JSON.parse(result.content[0].text);
const meter = () => stage.core.counters.read().tasks;
const mirrored = () => stage.core.desktops.main.watcher.mirrors.all.map(({ window }) => window.title);

async function legacy() {
  const client = new Client(INFO, { capabilities: { tasks: {} } });
  await client.connect(await stage.open());
  const { tasks } = client.experimental;
  const create = (params) => client.request({ method: "tools/call", params }, CreateTaskResultSchema, { task: {} });
  return {
    client,
    tasks,
    create,
    start: async (args) => (await create(waitFor(args))).task.taskId,
    get: (id) => tasks.getTask(id),
    result: (id) => tasks.getTaskResult(id, CallToolResultSchema),
    cancel: (id) => tasks.cancelTask(id),
  };
}

async function modern() {
  const tasks = new TasksClientExtension();
  const client = new ModernClient(INFO, { ...MODERN, extensions: [tasks] });
  await client.connect(await stage.open());
  return {
    client,
    tasks,
    async start(args) {
      const outcome = await tasks.callTool(waitFor(args));
      return outcome.kind === "task" ? outcome.task.taskId : Promise.reject(new Error(outcome.result.content[0].text));
    },
    get: (id) => tasks.get(id),
    result: async (id) => (await tasks.get(id)).result,
    cancel: (id) => tasks.cancel(id),
  };
}

describe.each([
  ["2025-11-25", legacy],
  ["2026-07-28", modern],
])("a client of %s that knows tasks", (_, connect) => {
  it("waits for what comes after ten minutes", async () => {
    const { client, start, get, result } = await connect();
    const listed = (await client.listTools()).tools.find(({ name }) => name === "wait_for");
    expect(listed.inputSchema.properties.timeout_s.maximum).toBe(86_400);
    const id = await start(DONE);
    await stage.clock.pass(10 * MINUTE);
    const working = await get(id);
    expect(working.status).toBe("working");
    expect([working.ttl ?? working.ttlMs, working.pollInterval ?? working.pollIntervalMs]).toEqual([90_000_000, 5000]);
    await stage.fixture.send("status Done");
    await stage.clock.pass(100);
    expect((await get(id)).status).toBe("completed");
    expect((await result(id)).structuredContent).toMatchObject({ matched: true, element: { name: "Done" } });
    expect(meter()).toEqual({ produced: 1, delivered: 1, dropped: {} });
  });

  it("ends a wait that is cancelled, or whose connection closes, and shows it to no other", async () => {
    const [own, other] = [await connect(), await connect()];
    const [cancelled, left] = [await own.start(DONE), await own.start(DONE)];
    for (const ask of [other.get, other.result, other.cancel])
      await expect(ask(left)).rejects.toMatchObject({ code: -32602, message: expect.stringContaining("has no task") });
    await own.cancel(cancelled);
    await stage.clock.pass(1000);
    expect([(await own.get(cancelled)).status, (await own.get(left)).status]).toEqual(["cancelled", "working"]);
    await own.client.close();
    await expect.poll(() => meter().dropped).toEqual({ cancelled: 1, client_left: 1 });
    await stage.clock.pass(2 * DEMAND_MS);
    expect(mirrored()).toEqual([]);
  });

  it("is refused a task past the bound, until one has ended", async () => {
    const { start, cancel } = await connect();
    const ids = await Promise.all(Array.from({ length: WORKING_TASKS }, () => start(LATER)));
    await expect(start(LATER)).rejects.toThrow(`${WORKING_TASKS} tasks at work`);
    await cancel(ids[0]);
    expect(ids).not.toContain(await start(LATER));
  });
});

describe("2025-11-25", () => {
  it("runs as a task what the SDK finds listed as one, and tells of its end", async () => {
    const { client, tasks } = await legacy();
    const told = vi.fn();
    client.setNotificationHandler(TaskStatusNotificationSchema, ({ params }) => told(params.status));
    const { tools } = await client.listTools();
    expect(tools.flatMap(({ name, execution }) => (execution ? [name, execution] : []))).toEqual([
      "wait_for",
      { taskSupport: "optional" },
      "flow",
      { taskSupport: "optional" },
    ]);
    const stream = toArrayAsync(tasks.callToolStream(waitFor({ ...DONE, text: "Ready" })));
    const messages = await stage.clock.during(stream);
    const { taskId } = messages[0].task;
    expect(messages.at(-1).result).toMatchObject({
      structuredContent: { matched: true },
      _meta: { "io.modelcontextprotocol/related-task": { taskId } },
    });
    expect(told.mock.calls).toEqual([["completed"]]);
    await expect(tasks.cancelTask(taskId)).rejects.toMatchObject({ code: -32602 });
  });

  it("holds tasks/result until the end, and keeps the result for an hour past the time-out", async () => {
    const { start, result, get } = await legacy();
    const id = await start(LATER);
    expect((await stage.clock.during(result(id))).structuredContent).toMatchObject({
      matched: false,
      elapsed_ms: MINUTE,
    });
    await stage.clock.pass(KEEP_MS - 1);
    expect((await get(id)).status).toBe("completed");
    await stage.clock.pass(2);
    await expect(get(id)).rejects.toThrow("has no task");
  });

  it("fails a task with bad arguments, refuses another tool, and drops the oldest result", async () => {
    const { start, create, get, result, tasks } = await legacy();
    const id = await start({ ...DONE, timeout_s: 86_401 });
    expect(await get(id)).toMatchObject({ status: "failed", statusMessage: expect.stringContaining("86400") });
    await expect(create({ name: "status" })).rejects.toMatchObject({ code: -32601 });
    await expect(tasks.listTasks("next")).rejects.toMatchObject({ code: -32602 });
    for (let n = 0; n < KEPT_TASKS; n++) await start({ timeout_s: -1 });
    const kept = (await tasks.listTasks()).tasks.map(({ taskId }) => taskId);
    expect([kept.length, kept.includes(id), meter().dropped]).toEqual([KEPT_TASKS, false, { evicted: 1 }]);
    expect(failureOf(await result(kept[0])).code).toBe("invalid");
  });
});

it("answers a client of 2026-07-28 at once where a call has the time", async () => {
  const { tasks } = await modern();
  const call = (args) => stage.clock.during(tasks.callTool(waitFor(args)));
  expect((await call({ ...DONE, text: "Ready", timeout_s: 55 })).result.structuredContent.matched).toBe(true);
  expect(failureOf((await call({ ...DONE, timeout_s: 86_401 })).result).message).toContain("86400");
});

it("keeps the limit of a call for a client that knows no tasks, and names the other ways", async () => {
  const plain = new ModernClient(INFO, MODERN);
  await plain.connect(await stage.open());
  for (const client of [stage.client, plain]) {
    expect(JSON.stringify(await client.listTools())).not.toMatch(/execution|as a task/);
    expect(failureOf(await client.callTool(waitFor({ ...DONE, timeout_s: 56 })))).toMatchObject({
      code: "invalid",
      message: expect.stringMatching(/at most 55.* rule tool or `deskwatch wait`/),
    });
  }
  const steps = [{ tool: "wait_for", ...DONE }];
  expect((await refused(stage.client, "steps", { steps })).code).toBe("invalid");
});

describe("a long wait", () => {
  async function begin(args, ageMs = 6 * MINUTE) {
    const connection = await modern();
    const id = await connection.start({ ...DONE, ...args });
    await stage.clock.pass(ageMs);
    const outcomeAfter = async (ms: number) => {
      await stage.clock.pass(ms);
      return (await connection.result(id))?.structuredContent;
    };
    return { ...connection, outcomeAfter };
  }

  it("scans about once a minute, keeps only its own window mirrored, and finds what raises no event", async () => {
    const other = new MemoryFixture(stage.desktop, "Other");
    const { outcomeAfter } = await begin({});
    expect(mirrored()).toEqual(["Fixture"]);
    const [read, sync] = (["read", "sync"] as const).map((name) => vi.spyOn(stage.backend.accessibility, name));
    await ok(stage.client, "rule", { name: "other", when: { window: "Other", text: "Never" } });
    for (let tick = 0; tick < 100; tick++) other.later(tick * 1000, () => other.status.with({ name: `${tick}` }));
    await stage.clock.pass(4 * MINUTE);
    const callsOf = (spy) => spy.mock.calls.filter(([id]) => id === stage.fixture.window.id).length;
    expect([callsOf(read), callsOf(sync)]).toEqual([5, 20]);
    stage.fixture.status.name = "Done";
    expect(await outcomeAfter(MINUTE)).toMatchObject({ matched: true });
  });

  it("hears at once of the end of a long text, which changes no view", async () => {
    const { notes } = stage.fixture;
    notes.put(`${"output\n".repeat(1000)}....`);
    const { outcomeAfter } = await begin({});
    notes.put(notes.value.replace("....", "Done"));
    const { id } = stage.fixture.window;
    stage.core.desktops.main.watcher.mirrors.find(id).hint({ kind: "node", window: id, node: notes.id });
    expect(await outcomeAfter(100)).toMatchObject({ matched: true });
  });

  it("tells of a rest on time, and only after a scan", async () => {
    const { outcomeAfter } = await begin({ text: undefined, changed: true, quiet_s: 3 });
    await stage.fixture.send("status Working");
    await stage.clock.pass(1000);
    stage.fixture.status.name = "Still working";
    expect(await outcomeAfter(4000)).toBeUndefined();
    expect(await outcomeAfter(1500)).toMatchObject({ matched: true });
  });

  it("scans before it says that nothing matched", async () => {
    const { outcomeAfter } = await begin({ timeout_s: 362 });
    stage.fixture.status.name = "Done";
    expect(await outcomeAfter(2100)).toMatchObject({ matched: true });
  });

  it("stays with the window in which the agent worked, and leaves the rules' news to another result", async () => {
    const { client, start, result } = await modern();
    const call = (name, args) => stage.clock.during(client.callTool({ name, arguments: args }));
    new MemoryFixture(stage.desktop, "Other");
    await call("map", { window: "Fixture" });
    await call("rule", { name: "done", when: { text: "Soon" } });
    const id = await start({ ...DONE, window: undefined });
    await call("map", { window: "Other" });
    for (const word of ["Soon", "Done"]) {
      await stage.fixture.send(`status ${word}`);
      await stage.clock.pass(1000);
    }
    expect((await result(id)).structuredContent.window.title).toBe("Fixture");
    expect((await call("status", {})).structuredContent.rule_events).toHaveLength(1);
  });
});
