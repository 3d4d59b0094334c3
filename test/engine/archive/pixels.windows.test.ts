import { once } from "node:events";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it } from "vitest";
import { addSample, ask, complaint, recordsIn } from "../../support/archive.js";
import { ok } from "../../support/results.js";
import { compile } from "../../support/windows.js";
import { useWindowsStage } from "../../support/windows-stage.js";

const temporary = process.platform === "win32" ? tmpdir() : `Z:${tmpdir()}`;
const stage = useWindowsStage({ tools: "core,memory", workspace_roots: [temporary] });

it("reads a Win32 window on Windows Node, and its rectangles hit the controls", async () => {
  const fixture = await stage.open("Pixels");
  const { text, lines } = (await ok(stage.client, "ocr", { window: "Pixels" })).data;
  for (const label of ["Name", "Agree", "Open dialog", "Ready"]) expect(text).toContain(label);
  const { x, y, width, height } = lines.find((line) => line.text === "Count").rect;
  await ok(stage.client, "click", { window: "Pixels", x: x + width / 2, y: y + height / 2 });
  await expect.poll(async () => (await fixture.state()).count).toBe(1);
});

it("excludes VISTA's lock and is excluded by it, and archives on Windows", async () => {
  const { rig, client } = stage;
  const dir = addSample(rig.dir);
  const locker = await compile(new URL("../../fixtures/win32/locker.c", import.meta.url));
  const lock = [rig.path(join(dir, ".writer.lock"))];
  const resume = { workspace: rig.path(rig.dir), session_id: "sample", resume: true };
  await ask(client, "configure_session", resume);
  expect(await rig.run(locker, lock)).toContain("refused");
  await ok(client, "shot", { window: "Pixels" });
  expect(recordsIn(join(dir, "history.jsonl")).at(-1)).toMatchObject({
    turn: 3,
    relative_path: "frames/turn_003_frame_000.png",
  });
  expect((await ask(client, "sessions", { verify: true })).checks).toMatchObject([{ ok: true, frames: 4 }]);

  await ask(client, "configure_session", { workspace: resume.workspace, session_id: "other" });
  const vista = rig.spawn(locker, lock);
  expect(String(await once(vista.stdout, "data"))).toContain("locked");
  expect(await complaint(client, "configure_session", resume)).toContain("is writing the session");
  vista.stdin.end();
  await expect.poll(async () => (await client.call("configure_session", resume)).isError).toBe(false);
});

it("replaces a note that another program has open for a moment", async () => {
  const { rig, client } = stage;
  const { session_dir } = await ask(client, "configure_session", { workspace: rig.path(rig.dir), session_id: "held" });
  // It lets go only once the write is under way.
  const script = `process.chdir(process.argv[1]); fs.openSync('WORKING.md'); console.log('open');
    setInterval(() => fs.existsSync('.partial') && setTimeout(process.exit, 200), 20)`.replace("\n", "");
  const reader = rig.spawn(rig.node, ["-e", script, session_dir]);
  await once(reader.stdout, "data");
  expect((await ask(client, "memory_notes", { name: "WORKING", content: "Next" })).content).toBe("Next");
});
