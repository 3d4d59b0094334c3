import { expect, it } from "vitest";
import { splitCommandLine } from "../../../src/engine/actions/command-line.js";

it.each([
  ["posix", ` a  'b "c' "d \\"e" f\\ g '' $HOME;`, ["a", 'b "c', 'd "e', "f g", "", "$HOME;"]],
  ["posix", `--x='$HOME "y"' "q\\"\\n" * ;`, ['--x=$HOME "y"', 'q"\\n', "*", ";"]],
  ["posix", `--name="x y"z 🙂`, ["--name=x yz", "🙂"]],
  [
    "windows",
    String.raw`"C:\Program Files\a.exe" \\host\it's "say \"hi\""`,
    ["C:\\Program Files\\a.exe", "\\\\host\\it's", 'say "hi"'],
  ],
] as const)("splits %s: %s", (style, line, words) => {
  expect(splitCommandLine(line, style)).toEqual(words);
});

it("refuses a quote that is not closed", () => {
  expect(() => splitCommandLine("a 'b", "posix")).toThrow(/At position 3 .*doesn't close/);
  expect(() => splitCommandLine('a "b', "windows")).toThrow(/doesn't close/);
});
