import { execFileSync } from "node:child_process";
import { join } from "node:path";
import koffi from "koffi";
import { afterAll, beforeAll, expect, it } from "vitest";
import { declarations as classic } from "../../../adapters/uia/classic/declarations.js";
import { narrowName, narrowStructs } from "../../../adapters/uia/classic/narrow.js";
import { declarations as com } from "../../../adapters/uia/com/declarations.js";
import { declarations as ids } from "../../../adapters/uia/com/ids.js";
import { declarations as controls } from "../../../adapters/uia/controls/declarations.js";
import { declarations as hwnd } from "../../../adapters/uia/hwnd.js";
import { declarations as messages } from "../../../adapters/uia/messages.js";
import { defineStructs } from "../../../adapters/win32/ffi/bind.js";
import { BOUNDED } from "../../support/bounded.js";
import { startWindows, type WindowsRig } from "../../support/windows.js";
import { compareAbi } from "../../support/wine/abi.js";
import { DEBIAN } from "../../support/wine/layout.mjs";

let rig: WindowsRig;
beforeAll(async () => {
  rig = await startWindows();
});
afterAll(() => rig?.stop());

it("declares every GUID, slot, constant, struct and function as the headers do", async () => {
  const { ours, compiler } = await compareAbi(rig, [hwnd, messages, com, ids, classic, controls]);
  expect(ours).toEqual(compiler);
  expect(compiler["slot of IUIAutomation2.put_ConnectionTimeout"]).toBe("61");
});

// The cross-compiler can check code for 32 bits, though it can't link it.
if (process.platform !== "win32") {
  it("lays out the controls' structs as the headers do for a 32-bit program", () => {
    defineStructs(narrowStructs(classic.structs));
    const claims = Object.keys(classic.structs).flatMap((name) => {
      const { size, members = {} } = koffi.type(narrowName(name));
      const named = Object.entries(members).filter(([member]) => !member.startsWith("_"));
      return [
        `sizeof(${name}) == ${size}`,
        ...named.map(([member, { offset }]) => `offsetof(${name}, ${member}) == ${offset}`),
        ...named.map(([member, { type }]) => `sizeof(((${name} *)0)->${member}) == ${type.size}`),
      ];
    });
    expect(claims).toContain("offsetof(TVITEMW, pszText) == 16");
    const input = [
      ...["windows.h", "stddef.h", ...classic.headers].map((header) => `#include <${header}>`),
      ...claims.map((claim) => `_Static_assert(${claim}, "${claim}");`),
    ].join("\n");
    const flags = ["-m32", "-fsyntax-only", "-isystem", join(DEBIAN, "usr/share/mingw-w64/include"), "-xc", "-"];
    execFileSync("x86_64-w64-mingw32-gcc", flags, { ...BOUNDED, input });
  });
}
