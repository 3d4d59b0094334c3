import { expect, it } from "vitest";
import { firstRows } from "../../../adapters/atspi/terminal.js";

/** Answers as VTE 0.70 does by its source: beyond the text, the offsets are whatever the caller's memory held. */
function terminalOf(text: string, unset: number) {
  return {
    async call(_face, _method, _signature, offset: number) {
      if (offset < 0) throw new Error("The terminal has aborted.");
      if (offset >= text.length) return ["", unset, unset];
      const end = text.indexOf("\n", offset) + 1;
      return [text.slice(offset, end), offset, end];
    },
    textUpTo: async (end: number) => text.slice(0, Math.max(0, end)),
  } as never;
}

it.each([-1, 0, 2 ** 31 - 1])("asks a terminal for no row after its last, whose end it gave as %i", async (unset) => {
  expect(await firstRows(terminalOf("one\n\ntwo\nthree\n", unset), 3)).toBe("one\n\ntwo\n");
  expect(await firstRows(terminalOf("one\n", unset), 5)).toBe("one\n");
  expect(await firstRows(terminalOf("", unset), 5)).toBe("");
});
