/** Reports of a real run, in Chromium. */
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { StandInMimo } from "../../../adapters/mimo/stand-in.js";
import { ALLOW_WORKSPACES, addSample, ask, useWorkspaces } from "../../support/archive.js";
import { type Browser, startBrowser } from "../../support/browser.js";
import { ok, refused } from "../../support/results.js";
import { useLinuxStage } from "../../support/stage.js";

const TITLE = '</h3></script><img src=x onerror="window.hit=1"><b id=hit>&amp;';
const stage = useLinuxStage({ ...ALLOW_WORKSPACES, tools: "core,mimo,memory" });
const newWorkspace = useWorkspaces();
const workspace = newWorkspace();
let browser: Browser;
let mimo: StandInMimo;

beforeAll(async () => {
  const starting = startBrowser(stage.desktop);
  mimo = await StandInMimo.start(newWorkspace());
  const client = await stage.product.connect({ env: { DESKWATCH_MIMO_DESCRIPTOR: mimo.descriptor } });
  const fixture = await stage.open("gtk3", TITLE);
  await ask(client, "configure_session", { workspace });
  await ok(client, "click", { target: "Count" });
  await ok(client, "type", { target: "Name", text: "Zebulon" });
  await refused(client, "click", { target: "Count", expect: "Never", timeout_s: 0 });
  await ask(client, "remember", { summary: "<i>Café</i> counted", turns: [0], tags: ["<u>"] });
  await fixture.send("status Changed by itself");
  await ok(client, "wait_for", { text: "by itself" });
  const watching = ok(client, "mimo_watch_events", {
    session_id: mimo.session,
    timeout_seconds: 50,
    idle_timeout_seconds: 30,
  });
  await vi.waitUntil(() => mimo.streams.size === 1, { timeout: 20_000 });
  await mimo.playTurn({ answer: TITLE });
  mimo.publish("closed");
  await watching;
  browser = await starting;
});
afterAll(() => mimo?.close());

let reports = 0;
async function open(...flags: string[]) {
  const out = join(workspace, `report ${++reports}.html`);
  expect(await stage.product.cli(["report", "--out", out, ...flags])).toMatchObject({ code: 0, stdout: `${out}\n` });
  await browser.open(out);
}

const shown = (selector: string): Promise<string[]> =>
  browser.value(
    `[...document.querySelectorAll(${JSON.stringify(selector)})].filter((e) => e.checkVisibility()).map((e) => e.textContent.trim())`,
  );

async function expectTextStaysText() {
  expect(await browser.value("document.body.innerText")).toContain(TITLE);
  expect(await browser.value("[window.hit, document.querySelectorAll('#hit, i, u, [onerror]').length]")).toEqual([
    null,
    0,
  ]);
  expect(await browser.value("document.body.textContent")).not.toContain("Zebulon");
  expect(browser.complaints).toEqual([]);
  expect(browser.requests.filter((url) => !/^(data:|file:.*report%20\d+\.html$)/.test(url))).toEqual([]);
}

it("tells the journal's actions with their diffs, and focus, windows and MiMo beside them", async () => {
  await open();
  expect(await shown(".entry[data-kind=action] h3")).toEqual([
    "Clicked button “Count”",
    "Typed into textbox “Name”",
    "Clicked button “Count” unverified",
  ]);
  expect((await shown(".entry[data-kind=action]"))[0]).toContain("Counted 1");
  expect((await shown(".entry[data-kind=ui]")).at(-1)).toContain("Changed by itself");
  expect((await shown(".chip")).join(" ")).toMatch(
    /Actions 3 Diffs \d+ Focus \d+ Windows \d+ MiMo \d+ Only failures 1/,
  );
  await expectTextStaysText();
});

it("shows an archive with its frames and memories", async () => {
  await open("--workspace", workspace);
  const widths = "Promise.all([...document.images].map((image) => image.decode().then(() => image.naturalWidth)))";
  expect(await browser.value(widths)).toEqual([1280, 1280, 1280]);
  expect(await shown(".entry[data-kind=memory] h3")).toEqual(["<i>Café</i> counted"]);
  expect(await shown(".entry[data-kind=mimo]")).not.toEqual([]);
  await expectTextStaysText();
});

it("is searched, filtered and enlarged by keyboard alone", async () => {
  await browser.press("/", ..."CAFE");
  expect(await shown(".entry h3")).toEqual(["<i>Café</i> counted"]);
  await browser.value("document.activeElement.select(), document.execCommand('delete')");
  await browser.press("Tab", "Tab", " ");
  expect(await shown(".part[data-kind=ui]")).toEqual([]);
  await browser.press(" ", "j", "j", "k", "Enter");
  expect(await shown("dialog p")).toEqual([expect.stringContaining("Clicked button “Count”")]);
  expect(await browser.value("document.querySelector('dialog img').naturalWidth")).toBe(1280);
  await browser.press("Escape");
  await expect.poll(() => shown("dialog")).toEqual([]);
  await browser.value("document.querySelector('[value=failed]').focus()");
  await browser.press(" ");
  expect(await shown(".entry h3")).toEqual(["Clicked button “Count” unverified"]);
});

it("is light or dark as the system is, and at a key's press", async () => {
  const background = () => browser.value("getComputedStyle(document.body).backgroundColor");
  await browser.prefer("light");
  const light = await background();
  await browser.prefer("dark");
  expect([light, await background()]).toEqual(["rgb(245, 246, 248)", "rgb(16, 19, 24)"]);
  await browser.value("document.querySelector('#theme').focus()");
  await browser.press("Enter");
  expect(await background()).toBe(light);
});

it("needs no daemon, and tells of a frame that has changed", async () => {
  await stage.product.cli(["stop"]);
  await open();
  expect(await shown(".entry[data-kind=action]")).toHaveLength(3);
  expect(await shown(".note")).toEqual([expect.stringContaining("No daemon")]);

  const old = newWorkspace();
  appendFileSync(join(addSample(old), "frames/turn_000_frame_000.png"), "x");
  await open("--workspace", old, "--session", "sample");
  expect(await shown(".entry h3")).toEqual([
    "Looked at the screen",
    "Clicked 3, 2",
    "Clicked button “Print”",
    "The café's invoice is marked red",
  ]);
  expect(await shown(".problem")).toEqual([expect.stringContaining("Hash mismatch")]);
  expect(await stage.product.cli(["report", "--workspace", old, "--session", "../x"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Pass one of: sample"),
  });
});
