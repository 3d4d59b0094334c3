import { expect, it } from "vitest";
import { windowsRunDir } from "../../src/base/home.js";

const PROFILE = "C:\\Users\\Ann";

it("keeps the secret of a home in the profile beside that home", () => {
  expect(windowsRunDir(PROFILE, "c:\\users\\ann\\work")).toBe("c:\\users\\ann\\work\\run");
});

it("keeps the secret of any other home in the profile, one folder for each", () => {
  const homes = ["D:\\shared", "C:\\Users\\Public\\desk", "C:\\Users\\Anna\\desk", "\\\\server\\share\\desk"];
  const folders = homes.map((home) => windowsRunDir(PROFILE, home));
  for (const folder of folders) expect(folder).toMatch(/^C:\\Users\\Ann\\\.deskwatch\\run-[0-9a-f]{16}$/);
  expect(new Set(folders).size).toBe(homes.length);
  expect(windowsRunDir(PROFILE, "d:\\SHARED")).toBe(folders[0]);
});
