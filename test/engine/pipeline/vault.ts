import { MemoryFixture } from "../../support/memory/fixture.js";
import type { MemoryStage } from "../../support/memory/stage.js";

export const WORD = "Confidential";
const COLOUR = 0xff00ff;

/** A program beside the fixture, whose title, texts and pixels must not get out. */
export function openVault({ desktop, backend }: MemoryStage) {
  const vault = new MemoryFixture(desktop, `${WORD} 1`, "vault");
  vault.window.rect = { ...vault.window.rect, x: 660 };
  vault.canvas.colour = COLOUR;
  vault.status.name = `${WORD} 2`;
  vault.name.put(`${WORD} 3`);
  const ended: number[] = [];
  backend.processes = {
    list: async () => [{ pid: vault.pid, parent: 0, name: "vault", started: "0" }],
    end: async ({ pid }) => void ended.push(pid),
    setPriority: async (pid) => void ended.push(pid),
    shutDown: async () => void ended.push(0),
  };
  const state = async () => ({
    ...(await vault.state()),
    // A pointer may pass over it on its way to another window.
    pointer: (await vault.state()).pointer.filter(({ type }) => type !== "move"),
    ended: [...ended],
    ...vault.window.info,
    isOpen: desktop.windows.includes(vault.window),
    hidden: vault.window.hidden,
  });
  return Object.assign(vault, { whole: state });
}
