import { Readable } from "node:stream";
import { finished } from "node:stream/promises";
import fc from "fast-check";
import { expect, it } from "vitest";
import { readMessages } from "../../src/protocol/jsonrpc.js";

async function read(chunks: Buffer[]) {
  const source = Readable.from(chunks);
  const seen: unknown[] = [];
  readMessages(source, 2000, {
    message: ({ method }) => seen.push(method),
    refuse: ({ id, error }) => seen.push([id, error?.code]),
  });
  await finished(source);
  return seen;
}

it("answers each bad line once and reads on, however the bytes are cut", async () => {
  const params = { id: 99, text: "x".repeat(3000), more: { id: 98 } };
  const lines = [
    '\ufeff{"jsonrpc":"2.0","method":"完成"}\r',
    "",
    "{nonsense",
    "null",
    '[{"jsonrpc":"2.0","id":1,"method":"ping"}]',
    '{"id":2,"method":"ping"}',
    '{"jsonrpc":"2.0","id":{},"method":"ping"}',
    JSON.stringify({ jsonrpc: "2.0", id: "first", method: "long", params }),
    JSON.stringify({ method: "long", params, jsonrpc: "2.0", id: 3 }),
    JSON.stringify({ jsonrpc: "2.0", method: "long", params }),
    '{"jsonrpc":"2.0","id":0,"method":"last"}',
  ];
  const bytes = Buffer.from(lines.join("\n"));
  const refusals = [null, null, 2, null, "first", 3, null].map((id) => [id, -32600]);
  const cuts = fc.array(fc.oneof(fc.nat(60), fc.nat(bytes.length)), { maxLength: 30 });
  await fc.assert(
    fc.asyncProperty(cuts, async (places) => {
      const ends = [0, ...places.toSorted((a, b) => a - b)];
      const chunks = ends.map((start, at) => bytes.subarray(start, ends[at + 1]));
      expect(await read(chunks)).toEqual(["完成", [null, -32700], ...refusals, "last"]);
    }),
    { seed: 1 },
  );
});
