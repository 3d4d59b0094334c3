/** The person's rule with each of its actions, on Windows. */
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { ok } from "../../support/results.js";
import { useWindowsStage } from "../../support/windows-stage.js";

const stage = useWindowsStage();

it("notifies, runs steps, and gives a batch file the application's text on its input alone", async () => {
  const { rig, product, client } = stage;
  const fixture = await stage.open("Ruled");
  onTestFinished(() => fixture.stop());
  const [out, batch] = [join(rig.dir, "event.json"), join(rig.dir, "wake.cmd")];
  const copy = "fs.writeFileSync('event.json', fs.readFileSync(0))";
  writeFileSync(batch, `@"${rig.path(rig.node)}" -e "${copy}"\r\n@exit /b 3\r\n`);
  const steps = [{ tool: "click", target: 'checkbox "Agree"' }];
  const then = { notify: true, steps, run: [rig.path(batch)], cwd: rig.path(rig.dir) };
  mkdirSync(join(product.home, "rules"));
  writeFileSync(
    join(product.home, "rules", "build.json"),
    JSON.stringify({ when: { window: "Ruled", matches: "FAILED" }, then }),
  );
  const rules = async () => (await ok(client, "rule")).data.rules;
  await expect.poll(rules).toMatchObject([{ name: "build", state: "watching" }]);

  const text = 'FAILED "%PATH%" | echo 错误 > pwned';
  await fixture.send(`status ${text}`);
  // The program's exit code is the last word, and any failure of an earlier action would stand before it.
  await expect
    .poll(rules)
    .toMatchObject([{ last_failure: { message: expect.stringMatching(/^run: .* ended with 3/) } }]);
  expect([JSON.parse(readFileSync(out, "utf8")).match, (await fixture.state()).agree]).toEqual([text, true]);
  expect(existsSync(join(rig.dir, "pwned"))).toBe(false);
});
