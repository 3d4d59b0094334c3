import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, expect, it } from "vitest";
import type { Declarations } from "../../../adapters/win32/ffi/declarations.js";
import { startWindows, type WindowsRig } from "../../support/windows.js";
import { compareAbi } from "../../support/wine/abi.js";

const FOLDER = fileURLToPath(new URL("../../../adapters", import.meta.url));

let rig: WindowsRig;
let declared: Declarations[];
const sources = readdirSync(FOLDER, { recursive: true, encoding: "utf8" })
  .filter((file) => /^(win32.*|test-window.win32)\.ts$/.test(file))
  .map((file) => ({ file: join(FOLDER, file), text: readFileSync(join(FOLDER, file), "utf8") }));
beforeAll(async () => {
  rig = await startWindows();
  const files = sources.filter(({ text }) => text.includes("satisfies Declarations"));
  declared = await Promise.all(files.map(async ({ file }) => (await import(file)).declarations));
});
afterAll(() => rig?.stop());

it("declares every constant, struct and function as the headers do", async () => {
  const { ours, compiler } = await compareAbi(rig, declared);
  expect(ours).toEqual(compiler);
  expect(compiler["sizeof(MSG)"]).toBe("48");
});

it("declares nothing where that comparison doesn't look", () => {
  const strays = sources.flatMap(({ file, text }) => {
    if (file.endsWith("bind.ts")) return [];
    const native = text.match(/koffi\.(load|struct|union|pack|proto)\b|\bbind\(\{[^)]*/g) ?? [];
    const unchecked = /satisfies Declarations/.test(text) && !/export const declarations\b/.test(text) ? [file] : [];
    return [...native, ...unchecked, ...(text.match(/satisfies Declarations/g) ?? []).slice(1)];
  });
  expect(strays).toEqual([expect.stringContaining("HungWindowFromGhostWindow")]);
});

it("notices a wrong constant, layout, result, GUID and slot", async () => {
  const wrong: Declarations = {
    headers: ["unknwn.h"],
    constants: { WM_CLOSE: 17 },
    structs: { SIZE: { cy: "int32", cx: "int32" } },
    functions: { user32: { GetForegroundWindow: "int ()" } },
    guids: {
      IID_IUnknown: "00000001-0000-0000-c000-000000000046",
      IID_IClassFactory: "00000001-0000-0000-c000-000000000046",
    },
    interfaces: { IUnknown: { AddRef: 2, Release: [2, "uint32 (void *)"] } },
  };
  const { ours, compiler } = await compareAbi(rig, [wrong]);
  expect(Object.keys(ours).filter((name) => ours[name] !== compiler[name])).toEqual([
    "WM_CLOSE",
    "offsetof(SIZE, cy)",
    "offsetof(SIZE, cx)",
    "result size of GetForegroundWindow",
    "IID_IUnknown",
    "slot of IUnknown.AddRef",
  ]);
});

it("notices a wrong number of arguments", async () => {
  const wrong: Declarations = { headers: [], functions: { user32: { IsWindow: "int (intptr, int)" } } };
  await expect(compareAbi(rig, [wrong])).rejects.toThrow(/too many/);
});

// Microsoft's compiler has no such check.
if (process.platform !== "win32") {
  it("notices a handle, a message's argument and a flag of the wrong width", async () => {
    const user32 = {
      IsWindow: "int (int)",
      PostMessageW: "int (intptr, uint32, intptr, int32)",
      ShowWindow: "int (intptr, intptr)",
    } as const;
    await expect(compareAbi(rig, [{ headers: [], functions: { user32 } }])).rejects.toThrow(
      /error: passing argument 1 of .IsWindow.*argument 4 of .PostMessageW.*argument 2 of .ShowWindow/s,
    );
  });
}
