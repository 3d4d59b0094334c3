import { execFile } from "node:child_process";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, expect, it } from "vitest";
import { speak } from "../../../support/fixture.js";
import { compile } from "../../../support/windows.js";
import { useWindowsStage } from "../../../support/windows-stage.js";
import { describeDesktop } from "./desktop-suite.js";
import { describePerson } from "./person-suite.js";
import { describeProgram } from "./program-suite.js";
import { CONFIG, desktopOf, type Scene } from "./scene.js";

const stage = useWindowsStage(CONFIG);
const build = (name: string) =>
  compile(new URL(`../../../fixtures/win32/${name}.c`, import.meta.url), {
    gui: true,
    libs: ["ole32", "shell32", "uuid"],
  });

const scene = {
  stage,
  async openDrop(...args) {
    const child = stage.rig.spawn(await build("drop"), args.map(String));
    return { ...(await speak(child)), stop: async () => void child.stdin.end() };
  },
  xdotool: (...args) => promisify(execFile)("xdotool", args.map(String), { env: stage.rig.desktop.env }),
  display: () => stage.rig.desktop.env,
  path: (file) => stage.rig.path(file),
  local: (path) => stage.rig.local(path),
  async install(folder) {
    const [executable, shortcut] = [join(folder, "Stand-in AI.exe"), join(folder, "小米 stand-in.lnk")];
    copyFileSync(await build("stand-in"), executable);
    await stage.rig.run(executable, ["--link", stage.rig.path(shortcut)]);
    return { executable, shortcut };
  },
  deafen() {},
} as Scene;

beforeAll(async () => {
  scene.app = await stage.open();
});

describeProgram(scene);
describeDesktop(scene);
if (process.platform !== "win32") describePerson(scene);

it("gives a classic control's id as its automation_id", async () => {
  expect((await desktopOf(scene).element("Count")).row).toMatchObject({ control_type: "Button", automation_id: "106" });
});
