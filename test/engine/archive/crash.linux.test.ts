import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { expect, it } from "vitest";
import { sha256 } from "../../../src/engine/archive/archive.js";
import { findRoot, framePath } from "../../../src/engine/archive/layout.js";
import { Writer } from "../../../src/engine/archive/writer.js";
import { recordsIn, sessionIn, useWorkspaces } from "../../support/archive.js";
import { seeded } from "../../support/results.js";

const WRITER = fileURLToPath(new URL("writer.mjs", import.meta.url));
const newWorkspace = useWorkspaces();

async function emptySession() {
  const workspace = newWorkspace();
  await (await Writer.open(await findRoot({ workspace }), "s", false)).close();
  return workspace;
}

/** Runs a writer to its end, and gives what it said. `onLine` may kill it. */
async function run([command, ...args]: string[], onLine = (_said: object[], _kill: () => void) => {}) {
  // Reading extra certificates would be a third of each writer's life.
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
  const child = spawn(command, args, { env, stdio: ["ignore", "pipe", "inherit"] });
  const said = [];
  createInterface({ input: child.stdout }).on("line", (line) => {
    said.push(JSON.parse(line));
    onLine(said, () => child.kill("SIGKILL"));
  });
  await once(child, "close");
  return said;
}

/** All that was acknowledged is there, for a reader as strict as VISTA, and no record lacks its frame. */
async function expectKept(workspace: string, said) {
  const writer = await Writer.open(await findRoot({ workspace }), "s", true);
  const { dir } = writer.archive;
  const recorded = new Map(recordsIn(join(dir, "history.jsonl")).map(({ turn, sha256 }) => [turn, sha256]));
  for (const { turn, sha256: hash } of said.filter((each) => each.sha256)) {
    expect([recorded.get(turn), sha256(readFileSync(join(dir, framePath(turn))))]).toEqual([hash, hash]);
  }
  const ids = recordsIn(join(dir, "memories.jsonl")).map(({ id }) => id);
  expect(ids).toEqual(expect.arrayContaining(said.flatMap(({ id }) => id ?? [])));
  expect(await writer.archive.check(new AbortController().signal, () => {})).toMatchObject({ ok: true });
  await writer.close();
}

it("loses nothing acknowledged to 50 SIGKILLs at seeded moments", { timeout: 300_000 }, async () => {
  const lane = async (seed: number) => {
    const [workspace, random, all] = [await emptySession(), seeded(seed), []];
    for (let round = 0; round < 25; round++) {
      // One kill in five falls into the resuming, and the others into the writes after it.
      const [lines, ms] = [1 + Math.floor(random() * 5), random() * 8];
      const said = await run([process.execPath, WRITER, workspace, "s", "100000"], (sofar, kill) => {
        if (sofar.length === lines) setTimeout(kill, ms);
      });
      expect(said.filter(({ error }) => error)).toEqual([]);
      all.push(...said);
    }
    expect(all.filter(({ sha256 }) => sha256).length).toBeGreaterThan(25);
    await expectKept(workspace, all);
  };
  await Promise.all([lane(1), lane(2)]);
});

it("loses nothing earlier when a record or a frame finds no room, and goes on afterwards", async () => {
  const workspace = await emptySession();
  // A limit on the size of files cuts a write short, as a full disk does.
  const cramped = (frameBytes: string) =>
    run(["prlimit", "--fsize=5000", process.execPath, WRITER, workspace, "s", frameBytes]);
  const said = await cramped("100");
  expect(said.at(-1).error).toMatch(/is full. Nothing earlier is lost/);
  const turns = said.filter(({ sha256 }) => sha256).length;
  expect(turns).toBeGreaterThan(5);
  expect(recordsIn(join(sessionIn(workspace, "s"), "history.jsonl"))).toHaveLength(turns);

  expect((await cramped("9000")).at(-1).error).toMatch(/is full/);
  expect(readdirSync(join(sessionIn(workspace, "s"), "frames"))).toHaveLength(turns);
  const later = await run(
    [process.execPath, WRITER, workspace, "s", "9000"],
    (sofar, kill) => sofar.length === 2 && kill(),
  );
  expect(later[1].turn).toBe(turns);
  await expectKept(workspace, [...said, ...later]);
});
