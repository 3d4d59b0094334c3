/**
 * Recording real input, and Credential Manager. Only under Wine can a test play the person. DESKWATCH_TEST_ROUNDS
 * repeats each run, on a program that is started afresh.
 */
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { personAt } from "../../support/person.js";
import { ok } from "../../support/results.js";
import { useWindowsStage } from "../../support/windows-stage.js";

const ROUNDS = Array.from({ length: Number(process.env.DESKWATCH_TEST_ROUNDS ?? 1) }, (_, round) => round + 1);
const stage = useWindowsStage(undefined, { drives: true });
const flow = (args: object) => ok(stage.client, "flow", args);

async function cli(args: string[], input?: string) {
  const { code, stdout, stderr } = await stage.product.cli(args, { input });
  expect(code, stderr).toBe(0);
  return stdout;
}

it("types a secret from Credential Manager", async () => {
  const fixture = await stage.open("Login");
  onTestFinished(() => fixture.stop());
  const { app } = (await ok(stage.client, "map", { window: "Login" })).data.window;
  const name = `test-${process.pid}`;
  await cli(["secret", "set", name, "--app", app], "pässword 密码\r\n");
  onTestFinished(() => cli(["secret", "remove", name]));
  expect(await cli(["secret", "list"])).toContain(name);
  await ok(stage.client, "type", { window: "Login", target: "textbox password", secret: name });
  expect((await fixture.state()).password).toBe("pässword 密码");
});

describe.each(process.platform === "win32" ? [] : ["Wine"])("under %s", () => {
  const person = () => personAt(stage.rig.desktop.env, stage.client);

  it("records a form, and fills it in with other inputs", async () => {
    const shown = await stage.open("Form");
    await cli(["flow", "record", "form", "--window", "Form"]);
    await person().click('textbox "Name"', { window: "Form" });
    await person().type("Ada L.");
    for (const target of ['checkbox "Agree"', 'listitem "Item 3"', 'button "Count"'])
      await person().click(target, { window: "Form" });
    await flow({ action: "stop", inputs: { name: "Ada L.", item: "Item 3" } });
    await shown.stop();
    for (const round of ROUNDS) {
      const fixture = await stage.open("Form");
      const inputs = { name: `Zoë ${round}`, item: `Item ${round + 3}` };
      await flow({ name: "form", inputs });
      expect(await fixture.state()).toMatchObject({ ...inputs, agree: true, count: 1 });
      await fixture.stop();
    }
  }, 600_000);

  it("records Notepad with its shortcut and its file dialog", async () => {
    // The rig's own folder has letters that the person's layout lacks.
    const folder = mkdtempSync(join(tmpdir(), "notes-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const fileOf = (round: number) => join(folder, `${round}.txt`);
    const launch = async () => (await ok(stage.client, "launch", { command: "notepad" })).data.pid;
    const first = await launch();
    await cli(["flow", "record", "note", "--window", "notepad"]);
    await person().type("Dear Ada");
    await person().see({ window: "notepad", text: "Dear Ada" });
    await person().press("ctrl+s");
    await person().see({ window: "Save As", target: "combobox" });
    await person().press("ctrl+a");
    await person().type(stage.rig.path(fileOf(0)));
    // A recording keeps only what the window has shown, and a busy Wine shows it late.
    await person().see({ window: "Save As", text: "0.txt" });
    await person().press("Return");
    await person().see({ window: "Save As", state: "absent" });
    await flow({ action: "stop", inputs: { who: "Ada", path: stage.rig.path(fileOf(0)) } });
    await stage.kill(first);
    for (const round of ROUNDS) {
      const pid = await launch();
      await flow({ name: "note", inputs: { who: `Bo ${round}`, path: stage.rig.path(fileOf(round)) } });
      await expect.poll(() => readFileSync(fileOf(round), "utf8")).toBe(`Dear Bo ${round}`);
      await stage.kill(pid);
    }
  }, 600_000);
});
