/** A job each in Windows' own programs. None goes by a word or a shortcut that is translated. */
import { existsSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import type { Window } from "../../../streams/model.js";
import type { DaemonClient } from "../../client/client.js";
import { type Finding, ok } from "./report.js";
import { ensure, eventually, OneWindow, PATIENCE_S } from "./subject.js";
import { Skipped, Visit } from "./visit.js";

const TEXT = "Hello, this is a longer line — สวัสดี 你好 ñ@ß";
const SETTINGS = /^SystemSettings$/i;

export interface ProgramJob {
  name: string;
  /** Gives what was seen to work. */
  run(visit: Visit): Promise<string>;
}

/** The programs that run, also without a window on this desktop. */
async function runningNames(): Promise<string[]> {
  const { snapshotProcesses } = await import("../../../adapters/win32/processes.js");
  return [...snapshotProcesses().values()].map(({ name }) => name.toLowerCase());
}

/**
 * Windows 11's Notepad brings back the person's tabs beside ours. So the field is told by its text, and only our tab is
 * closed. The file is saved by the question at closing, since the shortcut for that differs between languages.
 */
async function notepad(visit: Visit): Promise<string> {
  if ((await runningNames()).includes("notepad.exe"))
    throw new Skipped("close Notepad first, or it would open a tab in yours");
  const name = basename(visit.folder);
  const file = join(visit.folder, `${name}.txt`);
  const isOurs = (window?: Window): boolean => !!window?.title.includes(name);
  writeFileSync(file, `\ufeff${name}`);
  const window = await visit.open("notepad", [file], isOurs);
  const { ref } = await visit.element("the file's text", ({ role, value }) => role === "textbox" && value === name);
  visit.step = "typing";
  await window.call("type", { target: ref, text: TEXT, clear: true, route: "foreground" });

  visit.step = "saving";
  const hasTabs = (await visit.elements()).some(({ role }) => role === "tab");
  const known = (await visit.windows()).map(({ id }) => id);
  const frame = await visit.now();
  ensure(isOurs(frame), "Another tab has come to the front.");
  if (hasTabs) {
    await window.call("press", { keys: "ctrl+w" });
    if (isOurs(await visit.now())) await window.call("press", { keys: "Enter" });
  } else {
    await window.call("windows", { action: "close" });
    let question: Window | undefined;
    await eventually(async () => {
      question = (await visit.windows()).find(({ id, pid }) => pid === frame?.pid && !known.includes(id));
      return !question && "It has not asked whether to save.";
    });
    await new OneWindow(window.client, (question as Window).id).call("press", { keys: "Enter" });
  }
  await eventually(async () => readFileSync(file, "utf8").replace("\ufeff", "") !== TEXT && "The file lacks the text.");
  await eventually(async () => isOurs(await visit.now()) && "The file is still open.");
  const rest = (await visit.now()) ? "; the tabs that it brought back are left open" : "";
  return `typed into a file of its own, which then held the text${rest}`;
}

/** The sum is pasted, since the keys for digits and signs differ between layouts. */
async function calculator(visit: Visit): Promise<string> {
  const window = await visit.open("calc", [], ({ app }) => /^(win32)?calc(ulator(App)?)?$/i.test(app));
  await visit.element("its keys", ({ role }) => role === "button");
  visit.step = "computing 12 times 7, which needs the standard or scientific mode";
  await window.call("type", { text: "12*7=", method: "clipboard", expect: "84", timeout_s: PATIENCE_S });
  await visit.close();
  return "computed 12 × 7, and read 84";
}

async function explorer(visit: Visit): Promise<string> {
  const [before, after] = ["first-name", "second-name"];
  writeFileSync(join(visit.folder, before), "");
  const isOurs = ({ app, title }: Window): boolean => /^explorer$/i.test(app) && title.includes(basename(visit.folder));
  const window = await visit.open("explorer", [visit.folder], isOurs);
  const { ref } = await visit.element("the file", ({ name, role }) => name === before && role !== "textbox");
  visit.step = "selecting the file";
  await window.call("click", { target: ref });
  await window.call("press", { keys: "F2" });
  const field = await visit.element("the field for its name", ({ role, value, states }) => {
    return role === "textbox" && value === before && states.includes("focused");
  });
  visit.step = "renaming the file";
  await window.call("type", { target: field.ref, text: after, clear: true, submit: true, route: "foreground" });
  await eventually(async () => !existsSync(join(visit.folder, after)) && "The file still has its old name.");
  await visit.close();
  return "opened a folder of its own, and renamed a file in it";
}

/** There is only ever one window of Settings. One that is hidden may be on another of the person's virtual desktops. */
async function settings(visit: Visit): Promise<string> {
  if ((await visit.windows()).some(({ app }) => SETTINGS.test(app))) throw new Skipped("close Settings first");
  const { unlistedWindows } = await import("../../../adapters/win32/window-list.js");
  const hidden = unlistedWindows().filter(({ app }) => SETTINGS.test(app));
  const window = await visit.open("ms-settings:", [], ({ app }) => SETTINGS.test(app));
  const { ref } = await visit.element("its search box", ({ role, value }) => role === "textbox" && !value);
  if (hidden.some(({ id }) => id === window.name))
    return "found its search box; the window may be yours, so it is left open";
  visit.step = "searching";
  const { verification } = await window.data<{ verification: string }>("type", { target: ref, text: "deskwatch" });
  ensure(verification === "verified", "The search box can't be read back.");
  await window.call("type", { target: ref, text: "", clear: true });
  await visit.close();
  return "typed into its search box and read that back; no setting was changed";
}

export const PROGRAM_JOBS: ProgramJob[] = [
  { name: "notepad", run: notepad },
  { name: "calculator", run: calculator },
  { name: "explorer", run: explorer },
  { name: "settings", run: settings },
];

export async function runJob({ run }: ProgramJob, client: DaemonClient): Promise<Finding> {
  const visit = new Visit(client, mkdtempSync(join(tmpdir(), "deskwatch-")));
  try {
    return await run(visit).then(ok, (error) => visit.failure(error));
  } finally {
    // A window that is left open may hold the folder.
    await rm(visit.folder, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
  }
}
