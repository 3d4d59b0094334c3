/** The archive through the product, with no desktop. test/fixtures/archive-v1 is the format's kept sample. */
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import sharp from "sharp";
import { afterAll, beforeAll, expect, it } from "vitest";
import { isAlive } from "../../../src/base/home.js";
import {
  ALLOW_WORKSPACES,
  addSample,
  ask,
  blocks,
  complaint,
  recordsIn,
  sessionIn,
  useWorkspaces,
} from "../../support/archive.js";
import { type Connection, type Product, startProduct } from "../../support/product.js";

const newWorkspace = useWorkspaces();
let product: Product;
let client: Connection;
const connect = (...args: string[]) => product.connect({ args: ["--tools", "memory", ...args] });
beforeAll(async () => {
  product = await startProduct({ config: ALLOW_WORKSPACES });
  client = await connect();
});
afterAll(() => product.stop());

async function resumeSample(edit = (_dir: string) => {}) {
  const workspace = newWorkspace();
  const dir = addSample(workspace);
  edit(dir);
  const binding = await ask(client, "configure_session", { workspace, session_id: "sample", resume: true });
  return { workspace, dir, binding };
}

const rewrite = (file: string, change: (text: string) => string | Buffer) =>
  writeFileSync(file, change(readFileSync(file, "utf8")));
const turnsOf = async (args = {}) => (await ask(client, "history", args)).events.map(({ turn }) => turn);

it("does nothing until a workspace is bound, and then lays out VISTA's files", async () => {
  expect(await complaint(client, "history")).toContain("configure_session");
  const workspace = newWorkspace();
  const binding = await ask(client, "configure_session", { workspace });
  const dir = sessionIn(workspace, binding.session_id);
  expect(binding).toEqual({
    session_id: expect.stringMatching(/^\d{8}-\d{6}-[0-9a-f]{8}$/),
    workspace,
    data_root: dirname(dir),
    session_dir: dir,
    next_turn: 0,
    storage_version: 1,
  });
  expect(readdirSync(dir).sort()).toEqual([".writer.lock", "GUIDE.md", "WORKING.md", "frames", "session.json"]);
  expect(readFileSync(join(dir, "../../.gitignore"), "utf8")).toBe("*\n!.gitignore\n");
  expect(readFileSync(join(dir, ".writer.lock"), "utf8")).toBe("0");
  const manifest = JSON.parse(readFileSync(join(dir, "session.json"), "utf8"));
  expect(manifest).toMatchObject({
    storage_version: 1,
    workspace,
    created_at: expect.stringMatching(/\.\d{6}\+00:00$/),
  });
  expect(await ask(client, "configure_session", { workspace })).toEqual(binding);
});

it("resumes the kept sample after a move, with CRLF, a BOM and Windows paths", async () => {
  const { dir, binding } = await resumeSample((dir) => {
    for (const name of ["history.jsonl", "memories.jsonl", "session.json", "WORKING.md"])
      rewrite(
        join(dir, name),
        (text) => `\ufeff${text.replaceAll("\n", "\r\n").replaceAll('"frames/', '"frames\\\\')}`,
      );
  });
  expect(binding.next_turn).toBe(3);
  const { events } = await ask(client, "history");
  expect(events.map(({ action }) => action)).toEqual(["observe", "click", "click"]);
  expect(events[0]).toMatchObject({
    path: join(dir, "frames", "turn_000_frame_000.png"),
    relative_path: "frames/turn_000_frame_000.png",
  });
  expect(await turnsOf({ limit: 1, before_turn: 2 })).toEqual([1]);
  expect((await ask(client, "memory_notes", { name: "WORKING" })).content).toBe(
    "# WORKING\n\nNext: send the invoice.\n",
  );
  expect((await ask(client, "recall")).memories[0].evidence[0].relative_path).toBe("frames/turn_001_frame_000.png");
  expect((await ask(client, "sessions", { verify: true })).checks).toMatchObject([{ ok: true, frames: 3 }]);
});

it("opens all of the session that version 1 wrote, and adds to it", async () => {
  const workspace = newWorkspace();
  const dir = sessionIn(workspace, "sample");
  cpSync(new URL("../../fixtures/stored-v1/session", import.meta.url), dir, { recursive: true });
  const records = recordsIn(join(dir, "history.jsonl")).map(({ path: _, ...record }) => record);
  const memories = recordsIn(join(dir, "memories.jsonl"));
  expect((await ask(client, "configure_session", { workspace, session_id: "sample", resume: true })).next_turn).toBe(3);
  expect((await ask(client, "history")).events).toMatchObject(records);
  expect((await ask(client, "recall")).memories).toEqual(memories);
  expect((await ask(client, "recall", { query: "Counted 1" })).screens).toMatchObject([{ turn: 1 }]);
  expect((await ask(client, "memory_notes", { name: "WORKING" })).content).toBe("Next: send the invoice.\n");
  expect((await ask(client, "sessions", { verify: true })).checks).toMatchObject([{ ok: true, frames: 3 }]);
  const { memory } = await ask(client, "remember", { summary: "Agreed", turns: [2] });
  expect(recordsIn(join(dir, "memories.jsonl"))).toEqual([...memories, memory]);
});

it("goes on in a workspace that was moved while nobody wrote", async () => {
  const { workspace } = await resumeSample();
  await ask(client, "remember", { summary: "Before the move", turns: [2] });
  await ask(client, "configure_session", { workspace: newWorkspace() });
  renameSync(workspace, `${workspace} moved`);
  await ask(client, "configure_session", { workspace: `${workspace} moved`, session_id: "sample", resume: true });
  await ask(client, "remember", { summary: "After the move", turns: [2] });
  expect((await ask(client, "recall", { query: "move" })).memories).toHaveLength(2);
});

it("remembers, and recalls memories and screens whatever the case and accents", async () => {
  const { dir } = await resumeSample();
  const summary = "Crème\u2028brûlée ordered";
  const { memory } = await ask(client, "remember", { summary, turns: [2, 2], tags: ["Dessert"] });
  const { sha256 } = recordsIn(join(dir, "history.jsonl"))[2];
  expect(memory.evidence).toEqual([
    { turn: 2, relative_path: "frames/turn_002_frame_000.png", sha256, width: 8, height: 6 },
  ]);
  expect(recordsIn(join(dir, "memories.jsonl")).at(-1)).toEqual(memory);
  expect(readFileSync(join(dir, "MEMORY.md"), "utf8")).toContain(
    "Tags: Dessert\n\n[Turn 2](frames/turn_002_frame_000.png)",
  );
  expect((await ask(client, "recall", { query: "dessert CREME" })).memories).toEqual([memory]);
  expect(await ask(client, "recall", { query: "creme pudding" })).toMatchObject({ memories: [], screens: [] });
  expect((await ask(client, "recall", { query: "RECU 42" })).screens).toMatchObject([
    { turn: 2, matches: ['+ e9 text "Reçu nº 42"'] },
  ]);
  expect(await complaint(client, "remember", { summary, turns: [7] })).toContain("Turn 7 has no frame");
  expect(await complaint(client, "remember", { summary: " ", turns: [1] })).toContain("blank");
});

it("gives exact pixels, zoomed views and the difference of two frames", async () => {
  await resumeSample();
  const [white, red] = [
    [255, 255, 255],
    [255, 0, 0],
  ];
  const region = { x: 1, y: 1, width: 4, height: 2 };
  expect((await ask(client, "read_pixels", { turn: 1, region, rows: 1, columns: 4 })).rgb).toEqual([
    [white, red, red, white],
  ]);
  const views = [
    { label: "part", turn: 1, region },
    { label: "all", turn: 0 },
  ];
  const [described, part] = await blocks(client, "inspect", { question: "Is it red?", views });
  expect(described.views).toMatchObject([
    { index: 1, region, image_size: { width: 1600, height: 800 } },
    { index: 2, image_size: { width: 1600, height: 1200 } },
  ]);
  const edge = await sharp(part.data).extract({ left: 399, top: 500, width: 2, height: 1 }).raw().toBuffer();
  expect([...edge]).toEqual([...white, ...red]);
  expect(await ask(client, "compare_frames", { before_turn: 0, after_turn: 1 })).toMatchObject({
    identical: false,
    changed_pixels: 6,
    changed_fraction: 6 / 48,
    changed_bounds: [2, 1, 4, 4],
    source_size: { width: 8, height: 6 },
  });
  const close = { before_turn: 1, after_turn: 2 };
  expect(await ask(client, "compare_frames", { ...close, tolerance: 4, region })).toMatchObject({
    changed_bounds: [2, 1, 4, 3],
  });
  expect(await ask(client, "compare_frames", { ...close, tolerance: 5 })).toMatchObject({
    identical: true,
    changed_bounds: null,
  });
  expect(await complaint(client, "read_pixels", { turn: 1, region: { ...region, x: 5 } })).toContain("8x6");
  expect(await complaint(client, "read_pixels", { turn: 1, rows: 65, columns: 64 })).toContain("4096");
});

it("reports a changed frame, a missing one and a damaged line, and serves the rest", async () => {
  const { dir } = await resumeSample();
  appendFileSync(join(dir, "frames/turn_001_frame_000.png"), "x");
  rmSync(join(dir, "frames/turn_002_frame_000.png"));
  rewrite(join(dir, "history.jsonl"), (text) => text.replace("\n", "\n<<<<<<< mine\n"));
  expect(await complaint(client, "read_pixels", { turn: 1 })).toContain("Hash mismatch");
  expect(await ask(client, "history")).toMatchObject({
    events: { length: 3 },
    warnings: [expect.stringContaining("line 2")],
  });
  const [check] = (await ask(client, "sessions", { verify: true })).checks;
  expect(check).toMatchObject({ ok: false, frames: 1, problem_count: 4 });
  expect(check.problems.join("\n")).toMatch(/line 2.*\nHash mismatch.*turn 1.*\nTurn 2 has no frame.*\nMemory /);
});

it("sets a torn last line aside, and keeps a whole one that lacks its line break", async () => {
  const { dir } = await resumeSample((dir) => {
    appendFileSync(join(dir, "history.jsonl"), '{"turn": 3, "ti');
    rewrite(join(dir, "memories.jsonl"), (text) => text.trimEnd());
  });
  await ask(client, "remember", { summary: "Still here", turns: [0] });
  expect(recordsIn(join(dir, "history.jsonl"))).toHaveLength(3);
  expect(readFileSync(join(dir, "history.jsonl.torn"), "utf8")).toBe('{"turn": 3, "ti\n');
  expect(recordsIn(join(dir, "memories.jsonl"))).toHaveLength(2);
});

it.each([
  ["session.json", (text) => text.replace('version": 1', 'version": 2'), "newer deskwatch"],
  ["history.jsonl", (text) => Buffer.from(`\ufeff${text}`, "utf16le"), "not UTF-8"],
])("refuses a %s that it can't read, and leaves it alone", async (name, change, message) => {
  const workspace = newWorkspace();
  const file = join(addSample(workspace), name);
  rewrite(file, change);
  const before = readFileSync(file);
  expect(await complaint(client, "configure_session", { workspace, session_id: "sample", resume: true })).toContain(
    message,
  );
  expect(readFileSync(file)).toEqual(before);
});

it("keeps sessions inside the workspace", async () => {
  const [workspace, outside] = [newWorkspace(), newWorkspace()];
  for (const session_id of ["../out", "a/b", "a\\b", "..", "CON", "lpt1"])
    await complaint(client, "configure_session", { workspace, session_id });
  for (const wrong of ["relative", join(workspace, "missing")])
    expect(await complaint(client, "configure_session", { workspace: wrong })).toContain(
      "absolute path of a folder that exists",
    );
  expect(readdirSync(workspace)).toEqual([]);

  symlinkSync(outside, join(workspace, ".agents"), "junction");
  expect(await complaint(client, "configure_session", { workspace })).toContain("leads out of the workspace");
  const bound = await resumeSample();
  mkdirSync(join(outside, "frames"));
  symlinkSync(outside, sessionIn(bound.workspace, "linked"), "junction");
  expect(await complaint(client, "history", { session_id: "linked" })).toContain("is a link");
  expect((await ask(client, "sessions")).sessions).toEqual(["sample"]);
  expect(readdirSync(outside)).toEqual(["frames"]);
});

// Windows has no flock.
if (process.platform === "linux") {
  it("keeps out a writer that locks by flock, as VISTA does, and is kept out by one", async () => {
    const workspace = newWorkspace();
    const lock = join(addSample(workspace), ".writer.lock");
    const resume = { workspace, session_id: "sample", resume: true };
    const holder = spawn("flock", [lock, "sh", "-c", "echo held; cat"]);
    await once(holder.stdout, "data");
    expect(await complaint(client, "configure_session", resume).finally(() => holder.stdin.end())).toContain(
      "is writing",
    );
    await once(holder, "exit");
    await ask(client, "configure_session", resume);
    expect(spawnSync("flock", ["--nonblock", lock, "true"]).status).toBe(1);
  });
}

it("refuses a second writer, lets it read, and lets it in when the first has gone", async () => {
  const workspace = newWorkspace();
  addSample(workspace);
  const flags = ["--workspace", workspace, "--session", "sample", "--resume"];
  const first = await connect(...flags);
  const resume = { workspace, session_id: "sample", resume: true };
  expect(await complaint(client, "configure_session", resume)).toContain("is writing the session");
  expect(await complaint(client, "configure_session", { ...resume, resume: false })).toContain("exists already");
  const other = await startProduct({ config: ALLOW_WORKSPACES });
  expect(await other.cli(["serve", "--standalone", ...flags])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("is writing"),
  });
  await other.stop();

  await ask(client, "configure_session", { workspace, session_id: "reader" });
  expect((await ask(client, "recall", { session_id: "sample" })).memories).toHaveLength(1);
  await ask(first, "remember", { summary: "Written meanwhile", turns: [0] });
  expect((await ask(client, "recall", { session_id: "sample" })).memories).toHaveLength(2);
  expect(await complaint(client, "memory_notes", { name: "GUIDE", content: "x", session_id: "sample" })).toContain(
    "only be read",
  );
  await first.close();
  await expect.poll(async () => (await client.call("configure_session", resume)).isError).toBe(false);
  expect((await ask(client, "memory_notes", { name: "GUIDE", content: "Ünïcode" })).content).toBe("Ünïcode");
  expect(await complaint(client, "memory_notes", { name: "WORKING", content: "x".repeat(16_385) })).toContain("16384");
});

it.each([
  [["--session", "a"], "need --workspace"],
  [["--workspace", ".", "--data-dir", "."], "not both"],
  [["--data-dir", ".", "--resume"], "needs --session"],
])("takes %j for wrong usage", async (flags, message) => {
  expect(await product.cli(["serve", ...flags])).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});

it("binds the same session again after the daemon's death, whether a flag or a call chose it", async () => {
  const { dir } = await resumeSample();
  const dataDir = join(newWorkspace(), "sessions");
  const flagged = await connect("--data-dir", dataDir);
  const { session_id } = await ask(flagged, "sessions");
  const pid = product.daemonPid();
  process.kill(pid, "SIGKILL");
  await expect.poll(() => isAlive(pid)).toBe(false);
  await expect.poll(async () => (await client.call("sessions")).isError).toBe(false);
  expect(await ask(client, "sessions")).toMatchObject({ session_dir: dir, next_turn: 3 });
  expect(await ask(flagged, "sessions")).toMatchObject({ session_id, workspace: null, sessions: [session_id] });
  expect(existsSync(join(dataDir, "../.gitignore"))).toBe(false);
});
