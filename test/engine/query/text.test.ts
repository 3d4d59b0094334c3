import { expect, it } from "vitest";
import { wholeText } from "../../../src/engine/query/text.js";
import { viewOf } from "../../streams/mirror/application.js";

const [view] = viewOf(["textbox", "Log", { value: "x".repeat(2000), length: 1_000_000, editable: true }]).children;

function read(text: string, textLimit?: number) {
  const call = { desktop: { backend: { accessibility: { text: async () => text } } } };
  const mirror = { window: { id: "1" }, tree: { node: () => ({ textLimit }) } };
  return wholeText(call as never, { mirror, view } as never);
}

it("says where the text of a slow application is cut, also once its line breaks have shrunk", async () => {
  const lines = "12345678\n".repeat(100_000);
  expect((await read(lines, 1_000_000)).cutAt).toBe(900_000);
  expect((await read(lines)).cutAt).toBeUndefined();
  expect((await read(lines.slice(9000), 1_000_000)).cutAt).toBeUndefined();
});
