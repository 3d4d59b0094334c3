import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { beforeAll, expect, it, onTestFinished } from "vitest";
import { speak } from "../../../support/fixture.js";
import { cursorNow, ok } from "../../../support/results.js";
import { useLinuxStage } from "../../../support/stage.js";
import { describeDesktop } from "./desktop-suite.js";
import { describePerson } from "./person-suite.js";
import { describeProgram } from "./program-suite.js";
import { CONFIG, desktopOf, type Scene } from "./scene.js";

const stage = useLinuxStage(CONFIG);
const DROP = fileURLToPath(new URL("../../../fixtures/drop.py", import.meta.url));

async function openDrop(...args: unknown[]) {
  const env = { PYTHONDONTWRITEBYTECODE: "1" };
  const child = stage.desktop.spawn("/usr/bin/python3", [DROP, ...args.map(String)], { stdio: "pipe", env });
  return { ...(await speak(child)), stop: async () => void child.stdin.end() };
}

const scene = {
  stage,
  openDrop,
  xdotool: (...args) => stage.xdotool(...args),
  display: () => stage.desktop.env,
  path: (file) => file,
  local: (path) => path,
  async install(folder) {
    const [executable, shortcut] = [join(folder, "Stand-in AI"), join(folder, "stand-in.desktop")];
    copyFileSync("/usr/bin/xterm", executable);
    const command = `"${executable}" -title "Two words" -geometry 40x10+820+400 -bg #2060c0 -e sleep 600`;
    writeFileSync(
      shortcut,
      `[Desktop Entry]\nComment=A stand-in\nIcon=${executable}\nPath=${folder}\nExec=${command}\n`,
    );
    return { executable, shortcut };
  },
  deafen: (pid) => process.kill(pid, "SIGSTOP"),
} as Scene;

beforeAll(async () => {
  scene.app = await stage.open("gtk3");
  await ok(stage.client, "windows", { action: "move", window: "Fixture", x: 20, y: 60 });
});

describeProgram(scene);
describeDesktop(scene);
describePerson(scene);

it("doesn't ask again for a focus that was refused", async () => {
  const { attempt, find, observe } = desktopOf(scene);
  await observe();
  const aloof = await openDrop("Aloof", 820, 100, "aloof");
  onTestFinished(() => aloof.stop());
  const { hwnd } = await find("Aloof");
  const refusal = { ok: false, status: "waiting_for_focus", hwnd };
  expect(await attempt("observe", { hwnd, focus: true })).toMatchObject(refusal);
  const since = await cursorNow(stage.client);
  expect(await attempt("observe", { hwnd, focus: true })).toMatchObject(refusal);
  const { events } = (await ok(stage.client, "watch", { since, kinds: ["activity"] })).data;
  expect(events.filter(({ tool }) => tool)).toEqual([]);
});
