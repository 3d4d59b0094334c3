import { tmpdir } from "node:os";
import { expect, it } from "vitest";
import { feedProgram } from "../../adapters/feed-program.js";

const feed = (words: string[], limitMs = 20_000) =>
  feedProgram({ words, cwd: tmpdir(), env: {}, input: "x".repeat(200_000), limitMs });

it.each([
  [["no-such-program"], undefined, /can't be started/],
  [[process.execPath, "-e", "process.exit(3)"], undefined, /ended with 3/],
  [[process.execPath, "-e", "setInterval(() => {}, 1000)"], 50, /was ended after/],
])("tells how %j failed", (words, limitMs, message) => expect(feed(words, limitMs)).rejects.toThrow(message));
