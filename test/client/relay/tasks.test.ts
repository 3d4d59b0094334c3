import { once } from "node:events";
import { createInterface } from "node:readline";
import { Duplex, PassThrough } from "node:stream";
import { expect, it, vi } from "vitest";
import { Relay } from "../../../src/client/relay/relay.js";
import { STOPPING } from "../../../src/protocol/handshake.js";

/** One end of a conversation, which takes the relay's lines and gives its own. */
function party() {
  const [to, from] = [new PassThrough(), new PassThrough()].map((stream) => stream.on("error", () => {}));
  const lines = createInterface(to)
    .on("error", () => {})
    [Symbol.asyncIterator]();
  const say = (message) => from.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  return { to, from, say, hear: async () => JSON.parse((await lines.next()).value) };
}

it.each([
  ["ended unexpectedly", { method: "notifications/message" }, { task: { taskId: "t" } }],
  ["was stopped", { method: STOPPING }, { taskId: "t" }],
  ["was replaced", { method: STOPPING, params: { replaced: true } }, { taskId: "t" }],
])("says of a task that its daemon %s, and starts no other for it", async (cause, last, result) => {
  const [client, daemon] = [party(), party()];
  const socket = Duplex.from({ readable: daemon.from, writable: daemon.to }).on("error", () => {});
  const connect = vi.fn(async () => ({ socket }) as never);
  const hear = ({ method }) => method === "notifications/message";
  const relayed = new Relay(client.from, client.to, { connect, hear: hear as never, watch: () => () => {} }).run();
  client.say({ id: 1, method: "tools/call", params: { name: "wait_for" } });
  daemon.say({ id: (await daemon.hear()).id, result });
  await client.hear();
  client.say({ id: 2, method: "tasks/result", params: { taskId: "t" } });
  await daemon.hear();
  const heard = once(socket, "data");
  daemon.say(last);
  await heard;
  socket.destroy();

  const error = { code: -32602, message: `The daemon ${cause}, and this task went with it. Call the tool again.` };
  expect(await client.hear()).toMatchObject({ id: 2, error });
  client.say({ id: 3, method: "tasks/get", params: { taskId: "t" } });
  expect(await client.hear()).toMatchObject({ id: 3, error });
  expect(connect).toHaveBeenCalledOnce();
  client.from.end();
  await relayed;
});
