import { expect, it } from "vitest";
import { messageOf, toDeskError } from "../../streams/errors.js";

const FILE = String.raw`C:\Users\王 小明\deskwatch\node_modules\koffi\koffi.node`;
const unloaded = (message: string) => Object.assign(new Error(message), { code: "ERR_DLOPEN_FAILED" });
const refusal = unloaded(`应用程序控制策略已阻止此文件。\r\n\\\\?\\${FILE}`);

it.each([
  ["as Node throws it", refusal],
  ["as the cause of another", new Error("Cannot load addon", { cause: refusal })],
  [
    "in sharp's words",
    new Error(`Could not load the "sharp" module\nERR_DLOPEN_FAILED: ${refusal.message}\nPossible solutions:`),
  ],
])("names Smart App Control for a library that Windows has refused, %s", (_, error) => {
  expect(messageOf(error)).toContain(
    `Windows would not load ${FILE}: 应用程序控制策略已阻止此文件。 Smart App Control`,
  );
  expect(toDeskError(error)).toMatchObject({ code: "blocked", message: messageOf(error) });
});

it("leaves the failure of a library on Linux as it is", () => {
  const error = unloaded("/opt/koffi.node: invalid ELF header");
  expect(messageOf(error)).toBe(error.message);
});
