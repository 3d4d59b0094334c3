/** Our framing against `dbus-native`'s, which plays the application. Real ones are in the files beside this. */
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { messageType } from "dbus-native";
import codec from "dbus-native/lib/message.js";
import readLine from "dbus-native/lib/readline.js";
import fc from "fast-check";
import { afterAll, expect, it } from "vitest";
import { Peer } from "../../../adapters/atspi/peer.js";
import { SEEDED } from "../../support/marbles.js";

const folder = mkdtempSync(join(tmpdir(), "deskwatch-peer-"));
const path = join(folder, "socket");
const server = createServer().listen(path);
afterAll(() => {
  server.close();
  rmSync(folder, { recursive: true });
});

/** Makes the calls, and gives them as the application decoded them. */
async function exchange(calls, greeting = "OK 0") {
  const closed = [];
  const accepted = once(server, "connection");
  const peer = new Peer(path, () => closed.push(true));
  const answers = calls.map((call) => new Promise((resolve) => peer.invoke(call, (...answer) => resolve(answer))));
  const [socket] = await accepted;
  socket.on("error", () => {});
  const heard = [];
  await new Promise((resolve) => {
    const greet = (line) => {
      if (line.includes("BEGIN")) {
        codec.unmarshalMessages(socket, (message) => heard.push(message) === calls.length && resolve(), {});
      } else {
        socket.write(`${greeting}\r\n`);
        readLine(socket, greet);
      }
    };
    readLine(socket, greet);
    socket.on("close", resolve);
  });
  return { peer, socket, heard, closed, answers: Promise.all(answers) };
}

const PING = { path: "/a", interface: "a.b", member: "GetRole" };
const CLOSED = [{ code: "ECONNCLOSED" }];
const text = fc.string({ unit: "grapheme", maxLength: 40 });
const question = fc.oneof(
  fc.record({ member: fc.constantFrom("GetRole", "GetState") }),
  fc.record({
    member: fc.constant("Get"),
    signature: fc.constant("ss"),
    body: fc.tuple(fc.constantFrom("a.Text", "a.Value"), fc.constantFrom("Name", "ChildCount")),
  }),
  fc.record({ member: fc.constant("InsertText"), signature: fc.constant("is"), body: fc.tuple(fc.integer(), text) }),
);
const call = fc
  .tuple(fc.stringMatching(/^(\/[a-z0-9_]{1,9}){1,5}$/), question)
  .map(([path, asked]) => ({ path, interface: asked.member === "Get" ? "a.Properties" : "a.Accessible", ...asked }));
const reply = fc.record(
  {
    values: fc.oneof(
      fc.constant({ body: [] }),
      fc.record({ signature: fc.constant("u"), body: fc.tuple(fc.nat()) }),
      fc.record({ signature: fc.constant("sau"), body: fc.tuple(text, fc.array(fc.nat())) }),
      fc.constant({ signature: "s", body: ["long ".repeat(30_000)] }),
    ),
    errorName: fc.constant("a.Refused"),
    destination: fc.constant(":1.7"),
  },
  { requiredKeys: ["values"] },
);

it("gives each call its own answer, in whatever order and pieces they come", async () => {
  const pairs = fc.array(fc.tuple(call, reply), { minLength: 1, maxLength: 12 });
  const cuts = fc.array(fc.integer({ min: 1, max: 90 }), { maxLength: 12 });
  const property = fc.asyncProperty(pairs, cuts, async (pairs, cuts) => {
    const { peer, socket, heard, answers } = await exchange(pairs.map(([call]) => call));
    expect(heard).toMatchObject(pairs.map(([call]) => ({ ...call, type: messageType.methodCall })));
    const replies = pairs.map(([, { values, ...header }], at) => {
      const type = header.errorName ? messageType.error : messageType.methodReturn;
      return codec.marshall({ ...header, ...values, type, serial: 1, replySerial: heard[at].serial });
    });
    let bytes = Buffer.concat([codec.marshall({ ...PING, type: messageType.signal, serial: 1 }), ...replies.reverse()]);
    for (const cut of [...cuts, bytes.length]) {
      socket.write(bytes.subarray(0, cut));
      bytes = bytes.subarray(cut);
      await nextTurn();
    }
    expect(await answers).toEqual(
      pairs.map(([, { values, errorName }]) => [errorName ? { dbusName: errorName } : null, ...values.body]),
    );
    peer.close();
  });
  await fc.assert(property, { ...SEEDED, numRuns: 100 });
});

it.each([
  ["hangs up", (socket) => socket.destroy()],
  ["sends no message", (socket) => socket.write(Buffer.alloc(64))],
  ["announces more than D-Bus allows", (socket) => socket.write(Buffer.alloc(16, 0xff))],
])("fails its calls, and later ones, when the application %s", async (_, fault) => {
  const { peer, socket, answers, closed } = await exchange([PING, PING]);
  fault(socket);
  expect(await answers).toEqual([CLOSED, CLOSED]);
  expect(closed).toHaveLength(1);
  expect(await new Promise((resolve) => peer.invoke(PING, resolve))).toEqual(CLOSED[0]);
});

it("fails its calls when it is not let in", async () => {
  const { answers, heard } = await exchange([PING], "REJECTED");
  expect(await answers).toEqual([CLOSED]);
  expect(heard).toEqual([]);
});
