/** Reads that scroll, on the desktop in memory. */
import { firstValueFrom, Subject } from "rxjs";
import { beforeEach, expect, it } from "vitest";
import { NEVER_ABORTED } from "../../../streams/wait.js";
import { useMemoryStage } from "../../support/memory/stage.js";
import { ok, refused } from "../../support/results.js";

const stage = useMemoryStage();
const window = "Fixture";
const list = { window, target: "list Items" };
let reads: number;

beforeEach(() => {
  reads = 0;
  const told = { rows: 2, scrollsToRead: true, scrollsBack: true } as const;
  stage.desktop.change(() => void stage.fixture.items.with({ told }));
  stage.backend.accessibility.grid = async () => {
    reads++;
    return { headers: [], rows: [["Near"], ["Far away"]], total: 2 };
  };
});

it("scrolls nothing while another client's job runs", async () => {
  const done = new Subject<void>();
  const job = stage.core.scheduler.run("drag", NEVER_ABORTED, () => firstValueFrom(done));
  expect([(await refused(stage.client, "read", list)).code, reads]).toEqual(["busy", 0]);
  done.next();
  await job;
  expect((await ok(stage.client, "read", list)).text).toContain("Far away");
});

it("is a part of its own client's job", async () => {
  const steps = [
    { tool: "click", window, target: "Count" },
    { tool: "read", ...list },
  ];
  expect((await ok(stage.client, "steps", { steps })).text).toContain("Far away");
});

it("scrolls nothing during a pause, and calls nothing absent", async () => {
  stage.core.scheduler.pause();
  expect(await refused(stage.client, "read", list)).toMatchObject({ code: "blocked" });
  const { data } = await ok(stage.client, "wait_for", { window, text: "Nowhere", state: "absent", timeout_s: 0 });
  expect([data.matched, data.incomplete, reads]).toEqual([false, true, 0]);
});
