import { expect, it } from "vitest";
import { guardClosing, kinAmong } from "../../../src/engine/actions/kin.js";

const NODE = String.raw`"C:\Program Files\nodejs\node.exe"`;
const OURS = String.raw`C:\Users\A B\npm\node_modules\deskwatch\dist`;
const all = [
  [1, 0, "explorer.exe", ""],
  [2, 1, "Code.exe", "Code.exe"],
  [3, 2, "Code.exe", "Code.exe --type=renderer"],
  [4, 2, "node.exe", `${NODE} "${OURS}\\src\\cli\\main.js" serve`],
  [5, 4, "conhost.exe", ""],
  [6, 2, "node.exe", `${NODE} server.js`],
  [7, 1, "pwsh.exe", ""],
  [8, 7, "python.exe", "python client.py"],
  [9, 0, "node.exe", `${NODE} ${OURS}\\src\\service\\deskwatch-service.js`],
  [10, 1, "notepad.exe", `notepad ${OURS}\\src\\cli\\main.js`],
  [11, 0, "node.exe", `${NODE} ${OURS}\\src\\server\\deskwatch-daemon.js`],
  [12, 0, "node.exe", `${NODE} C:\\shop\\dist\\src\\server\\index.js`],
].map(([pid, parent, name, commandLine]) => ({ pid, parent, name, exe: name, commandLine }));
all.push({ pid: process.pid, parent: 0, name: "node.exe", exe: "node.exe" });

const ancestors = async (pid) => {
  const { parent } = all.find((each) => each.pid === pid);
  return parent ? [parent, ...(await ancestors(parent))] : [];
};
const backend = { helpers: () => [], windows: { ancestors }, processes: { list: async () => all } };
const desktops = { main: { backend }, all: [{ backend }] };
const call = { desktop: { backend }, core: { desktops, ocr: { status: () => [] }, clientPids: () => [8] } };

it("spares hosts with their renderers and consoles, but not what else they have started", async () => {
  const kin = await kinAmong(call, all);
  expect(all.map(({ pid }) => pid).filter((pid) => !kin.has(pid))).toEqual([6, 10, 12]);
});

it("lets a host's dialogs and the shell's windows be closed", async () => {
  const closing = (pid, kind) => guardClosing(call, { pid, kind, id: "1", title: "Title", app: "app" });
  await expect(closing(2, "normal")).rejects.toMatchObject({ code: "blocked", delivered: "no" });
  await expect(closing(2, "dialog")).resolves.toBeUndefined();
  await expect(closing(1, "normal")).resolves.toBeUndefined();
});
