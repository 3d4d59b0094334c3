/** The limits that Windows code bears, at them and past them. Under Wine it has a cap on memory. */
import { readFileSync } from "node:fs";
import { afterEach, beforeAll, beforeEach, expect, it } from "vitest";
import { capped, MIB } from "../support/product.js";
import { ok, ourPids } from "../support/results.js";
import { useWindowsStage } from "../support/windows-stage.js";
import type { WindowsProgram } from "../support/wine/fixture.js";

/** Under Wine the stacks of the reader's 32 pool threads count in full, at 8 MiB each. */
const cap = 1024 * MIB;
const stage = useWindowsStage({}, { around: capped(cap) });
const notes = { window: "Fixture", target: 'textbox "Notes"' };
let fixture: WindowsProgram;
let pids: number[];

beforeAll(async () => {
  fixture = await stage.open();
  pids = await ourPids(stage.client);
  if (stage.rig.wine) expect(readFileSync(`/proc/${stage.client.pid}/limits`, "utf8")).toContain(` ${cap} `);
});
beforeEach(() => fixture.send("reset"));
afterEach(async () => expect(await ourPids(stage.client)).toEqual(pids));

it("types 20,000 characters", async () => {
  const text = "".padEnd(20_000, "é line\n");
  expect((await stage.client.call("type", { ...notes, text: `${text}!` })).error.message).toContain("20000");
  expect((await fixture.state()).notes).toBe("");
  await ok(stage.client, "type", { ...notes, text });
  expect((await fixture.state()).notes === text).toBe(true);
});

it("holds 1,000,000 characters on the clipboard", async () => {
  const text = "日".repeat(1_000_000);
  await ok(stage.client, "clipboard", { action: "set", text });
  const { error } = await stage.client.call("clipboard", { action: "set", text: `${text}!` });
  expect(error.message).toContain("1000000");
  expect((await ok(stage.client, "clipboard")).data.text === text).toBe(true);
});

it("reads the first 4,000,000 characters of a field, and says that there are more", async () => {
  await fixture.send("lines 400001");
  const read = () => stage.client.call("read", { ...notes, offset: 3_999_990 });
  await expect.poll(read).toMatchObject({
    data: { text: "123456789\n", total_chars: 4_000_000 },
    text: expect.stringContaining("incomplete: only the first 4000000"),
  });
});

it("selects a phrase that lies past what a scan fetches", async () => {
  // With their CRLF these are 1,001,000 characters.
  await fixture.send("lines 91000 abc");
  await expect
    .poll(() => stage.client.call("act", { ...notes, action: "select_text", value: "ab" }))
    .toMatchObject({ isError: false });
  await ok(stage.client, "press", { window: "Fixture", keys: "x" });
  await expect.poll(async () => (await fixture.state()).notes.slice(-5)).toBe("89\nxc");
});

it("takes a shot at a width of 8,192", async () => {
  const shot = (max_width) => stage.client.call("shot", { window: "Fixture", format: "png", max_width });
  expect((await shot(8193)).error.message).toContain("8192");
  const { windows } = (await ok(stage.client, "windows")).data;
  expect((await shot(8192)).image.data.readUInt32BE(16)).toBe(
    windows.find(({ title }) => title === "Fixture").rect.width,
  );
});
