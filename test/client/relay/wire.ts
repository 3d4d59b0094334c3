import { vi } from "vitest";
import type { Product } from "../../support/product.js";

/** `deskwatch serve`, spoken to line by line. Anything on its stdout that is not JSON fails the test. */
export function startWire(product: Product, args: string[] = [], env = {}) {
  const relay = product.start(["serve", ...args], { env });
  let serial = 0;
  const messages = () =>
    relay.output.stdout
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  const write = (line: string) => relay.child.stdin.write(`${line}\n`);
  const send = (message: object) => write(JSON.stringify({ jsonrpc: "2.0", ...message }));
  const answer = (id: unknown) => vi.waitUntil(() => messages().find((message) => message.id === id), 60_000);
  const ask = (method: string, params?: object) => {
    const id = serial++;
    send({ id, method, params });
    return answer(id);
  };
  const initialize = async (protocolVersion = "2025-11-25") => {
    const reply = await ask("initialize", {
      protocolVersion,
      capabilities: {},
      clientInfo: { name: "t", version: "0" },
    });
    send({ method: "notifications/initialized" });
    return reply;
  };
  return { ...relay, messages, write, send, answer, ask, initialize };
}
