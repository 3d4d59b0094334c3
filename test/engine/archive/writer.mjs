/** A bare writer: `writer.mjs WORKSPACE SESSION FRAME_BYTES`. It writes until it is killed, and prints what was acknowledged. */
import { randomBytes } from "node:crypto";
import { writeSync } from "node:fs";
import { findRoot } from "../../../dist/src/engine/archive/layout.js";
import { Writer } from "../../../dist/src/engine/archive/writer.js";

const [workspace, session, frameBytes] = process.argv.slice(2);
const say = (message) => writeSync(1, `${JSON.stringify(message)}\n`);

say({ starting: true });
try {
  const writer = await Writer.open(await findRoot({ workspace }), session, true);
  for (;;) {
    const frame = { data: randomBytes(Number(frameBytes)), width: 1, height: 1 };
    const { turn, sha256 } = await writer.addTurn(frame, { action: "observe" });
    say({ turn, sha256 });
    if (turn % 3 === 0) say({ id: (await writer.remember(`saw ${turn}`, [turn], [])).memory.id });
  }
} catch (error) {
  say({ error: error.message });
}
