import { expect, it } from "vitest";
import { launchedWindow } from "../../../src/engine/actions/launched-window.js";

const window = (id: string, app: string, title: string) => ({
  id,
  app,
  title,
  className: app,
  pid: Number(id),
  kind: "normal",
});
const [terminal, settings, editor, browser] = [
  window("1", "terminal", "Agent"),
  window("2", "SystemSettings", "Settings"),
  window("3", "editor", "old.txt - Editor"),
  window("4", "browser", "News"),
];
const before = { windows: [terminal, settings, editor, browser], active: "1" };
const chat = window("5", "chat", "Ann");
const titled = (which: object, title: string) =>
  before.windows.map((each) => (each === which ? { ...each, title } : each));

it.each([
  [
    "a new window that is like it, before another",
    { name: "Editor" },
    0,
    { windows: [chat, window("6", "x", "new - Editor")] },
    "6",
  ],
  ["no other new window at first", { name: "Editor" }, 0, { windows: [chat] }, undefined],
  ["any new window after a moment, as a guess", { app: "calc" }, 2000, { windows: [chat] }, "5?"],
  [
    "its old window that came to the front, before another that is new",
    { app: "SystemSettings" },
    2000,
    { windows: [chat, ...before.windows], active: "2" },
    "2",
  ],
  ["its old window that came to the front", { app: "SystemSettings" }, 2000, { active: "2" }, "2"],
  [
    "an old window behind, which now shows the document",
    { document: "a" },
    2000,
    { windows: titled(editor, "a.txt - Editor") },
    "3",
  ],
  ["no old window that did nothing, at first", { app: "SystemSettings" }, 2000, {}, undefined],
  ["its old window that did nothing, as a guess", { app: "SystemSettings" }, 6000, {}, "2?"],
  [
    "no old window of the document's program that shows another",
    { app: "editor", document: "new" },
    6000,
    {},
    undefined,
  ],
  ["no window that the person turned to while a document loads", { document: "new" }, 6000, { active: "4" }, undefined],
  ["the window that came to the front for an address, as a guess", {}, 6000, { active: "4" }, "4?"],
  ["never the agent's terminal for its new title", {}, 6000, { windows: titled(terminal, "Working") }, undefined],
])("takes, for a program that has handed over, %s", async (_, like, waitedMs, changes, expected) => {
  const list = { ...before, ...changes };
  const ancestors = async (pid: number) => (pid === 100 ? [terminal.pid] : []);
  const desktop = { watcher: { list, relist: async () => list }, backend: { windows: { ancestors } } };
  const call = { desktop, session: { pid: 100 }, core: { clock: { now: () => waitedMs } } };
  const found = await launchedWindow(call, { pid: 200, like, ended: { code: 0, at: 0 } }, before);
  expect(found && found.window.id + (found.isGuess ? "?" : "")).toBe(expected);
});
