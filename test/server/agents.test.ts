import { expect, it } from "vitest";
import { createSession, type SessionOptions } from "../../src/engine/call/session.js";
import { Agents, FORGET_MS, MAX_AGENTS } from "../../src/server/agents.js";
import { useMemoryStage } from "../support/memory/stage.js";
import { refused } from "../support/results.js";

const stage = useMemoryStage();

/** One call on a connection of its own, as a command makes it. */
async function command(agent: string, tool: string, args = {}, variables = {}) {
  const client = await stage.connect({ agent, variables });
  const result = await client.call(tool, args);
  await client.close();
  return result;
}

it("keeps the working window for its agent, and for no other", async () => {
  await command("ann", "map", { window: "Fixture" });
  await command("ann", "click", { target: "Count" });
  const stranger = await stage.connect({ agent: "bob" });
  expect(await refused(stranger, "click", { target: "Count" })).toMatchObject({ code: "invalid", delivered: "no" });
  expect((await stage.fixture.state()).count).toBe(1);
});

it("tells a change once, whichever command asks", async () => {
  await command("ann", "map", { window: "Fixture" });
  await stage.fixture.send("status Shipped");
  expect((await command("ann", "watch", { net: true, timeout_s: 5 })).text).toContain("Shipped");
  expect((await command("ann", "watch", { net: true })).text).not.toContain("Shipped");
  expect((await command("ann", "map", { since: "last" })).data.changes).toMatchObject([{ name: "Shipped" }]);
});

it("leaves each command its own guards", async () => {
  await command("ann", "map", { window: "Fixture" });
  const strict = await command("ann", "click", { target: "Count" }, { DESKWATCH_ALLOW_INPUT: "false" });
  expect(strict.error).toMatchObject({ code: "blocked" });
  await command("ann", "click", { target: "Count" });
  expect((await stage.fixture.state()).count).toBe(1);
});

it("shares between commands that overlap, and forgets the idle and the surplus", () => {
  let now = 0;
  const agents = new Agents(() => now);
  const open = (agent: string) => agents.join(createSession({ agent } as SessionOptions, "cursor"));
  const waiting = open("ann");
  open("ann").working = ["7"];
  expect(waiting.working).toEqual(["7"]);
  now += FORGET_MS + 1;
  expect(open("ann").working).toEqual([]);
  open("ann").working = ["8"];
  for (let other = 0; other < MAX_AGENTS; other++) open(`agent ${other}`);
  expect(open("ann").working).toEqual([]);
});
