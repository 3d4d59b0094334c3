/** Whether the results of our tools reach the model. */
import { equal, match, ok } from "node:assert";
import sharp from "sharp";
import type { Seat } from "./seat.js";

const LONGEST_WAIT_S = 55;
const CODEX_DEFAULT_MODEL = "gpt-6.3-astra";
const window = "Fixture";

/** No daemon runs before this, so the host has to sit out its start. */
export async function firstRun({ host, fixture, start }: Seat): Promise<void> {
  const talk = await start(host.headless("Look at the fixture."));
  await talk.call("wait_for", { window, target: "Count" });
  match((await talk.call("map", { window })).text, /^ e\w+ button "Count"$/m);

  const { text, images } = await talk.call("shot", { window });
  equal(images.length, 1, `The model has got no picture, but: ${text}`);
  const { width, height } = await sharp(images[0]).metadata();
  match(text, new RegExp(`"width":${width},"height":${height}`));

  match((await talk.call("click", { target: "Count" })).text, /Counted 1/);
  equal((await fixture.state()).count, 1);
  match((await talk.call("click", { target: "No such button" })).text, /not_found/);
  await talk.finish();
}

export async function longestWait({ host, start }: Seat): Promise<void> {
  const talk = await start(host.headless("Wait for something that never comes."));
  const began = performance.now();
  match((await talk.call("wait_for", { window, text: "Never", timeout_s: LONGEST_WAIT_S })).text, /not matched/);
  ok(performance.now() - began >= LONGEST_WAIT_S * 1000, "The wait has ended early.");
  match((await talk.call("map", { window })).text, /button "Count"/);
  await talk.finish();
}

/** A daemon that the host starts must find the user's config, since that says what an agent may do. */
export async function usersSettings({ host, fixture, write, start }: Seat): Promise<void> {
  write("settings/deskwatch/config.json", JSON.stringify({ apps: { "*": "see" } }));
  const talk = await start(host.headless("Press what you may only see."));
  await talk.call("wait_for", { window, target: "Count" });
  match((await talk.call("click", { window, target: "Count" })).text, /blocked/);
  equal((await fixture.state()).count, 0);
  await talk.finish();
}

/** Hosts cut long results, some in the middle. One near the 20,000 characters of `read` must arrive whole. */
export async function longResult({ host, cli, start }: Seat): Promise<void> {
  const notes = Array.from({ length: 800 }, (_, line) => `Line ${line} of the notes.`);
  await cli("call", "wait_for", JSON.stringify({ window, target: "Notes" }));
  await cli("call", "type", JSON.stringify({ window, target: "Notes", text: notes.join("\n") }));
  const talk = await start(host.headless("Read it all."));
  const { text } = await talk.call("read", { window, target: "Notes" });
  equal(notes.filter((line) => text.includes(line)).length, notes.length);
  await talk.finish();
}

/** Codex gives its own models no tool of ours, but a script runner, in which they find and call them. */
export async function fromScripts({ host, start }: Seat): Promise<void> {
  const talk = await start([...host.headless("Look at the fixture."), "--model", CODEX_DEFAULT_MODEL]);
  const call = (tool: string, args: object) => {
    const result = `await tools.mcp__deskwatch__${tool}(${JSON.stringify(args)})`;
    return talk.call("exec", `for (const it of (${result}).content) it.type === "image" ? image(it) : text(it.text);`);
  };
  match(talk.opening, /mcp__deskwatch: deskwatch keeps/);
  await call("wait_for", { window, target: "Count" });
  match((await call("map", { window })).text, /button "Count"/);
  equal((await call("shot", { window })).images.length, 1);

  // A script hands back after 30 s, and goes on.
  const { text } = await call("wait_for", { window, text: "Never", timeout_s: LONGEST_WAIT_S });
  const [, cell_id] = /cell ID (\w+)/.exec(text) ?? [];
  match((await talk.call("wait", { cell_id, yield_time_ms: 60_000 })).text, /not matched/);
  await talk.finish();
}
