import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { isAlive, locate } from "../../src/base/home.js";
import { launch } from "../../src/client/start/launch.js";

const SILENT = "require('fs').writeFileSync(process.argv[1], String(process.pid)); setTimeout(Object, 170000)";

it("gives up on a program that neither reports nor ends, and ends it", async () => {
  const home = mkdtempSync(join(tmpdir(), "deskwatch-"));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const file = join(home, "pid");
  const place = locate({ ...process.env, DESKWATCH_HOME: home });
  await expect(launch(place, [process.execPath, "-e", SILENT, file], 4000)).rejects.toMatchObject({
    code: "timeout",
    message: expect.stringContaining("has not started in 4 s"),
  });
  const pid = Number(readFileSync(file, "utf8"));
  // Where nothing reaps orphans, it stays as a zombie.
  const isZombie = () => existsSync(`/proc/${pid}`) && /^State:\s*Z/m.test(readFileSync(`/proc/${pid}/status`, "utf8"));
  await expect.poll(() => !isAlive(pid) || isZombie()).toBe(true);
});
