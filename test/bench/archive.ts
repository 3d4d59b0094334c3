/**
 * What an archive costs: reading a long one, and writing a turn.
 *
 * - Writing: the median of 31 clicks on a checkbox with an archive, each less the click before it without one, against
 *   a PNG of the whole screen at full size.
 * - Reading: the median of 101 calls. The first `recall` is timed on 5 new sessions of each size.
 */
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Group, median, type Row, repeat, timed, within } from "./rig/rows.js";
import { factory, type Ours, withOurs, withScene } from "./rig/scene.js";

/** A session of copies of a real record, with a memory for every tenth. Reading records opens no frame. */
function fill(dataDir: string, id: string, record, turns: number) {
  const dir = join(dataDir, id);
  mkdirSync(join(dir, "frames"), { recursive: true });
  const lines = (count: number, make: (at: number) => object) =>
    Array.from({ length: count }, (_, at) => `${JSON.stringify(make(at))}\n`).join("");
  const diff = (turn: number) => [
    ...record.diff,
    { kind: "ui", lines: [`+ e${turn} text "Invoice №${turn}. is paid"`] },
  ];
  writeFileSync(
    join(dir, "history.jsonl"),
    lines(turns, (turn) => ({ ...record, turn, diff: diff(turn) })),
  );
  writeFileSync(
    join(dir, "memories.jsonl"),
    lines(turns / 10, (at) => ({ summary: `Checked invoice №${at}.`, tags: [], evidence: [] })),
  );
}

async function reading({ product }: Ours, dataDir: string, record, samples: number): Promise<Row[]> {
  const asks = {
    "`history`": ["history", {}, ({ events }) => events.length === 20],
    "`history`, the oldest page,": ["history", { before_turn: 20 }, ({ events }) => events.length === 20],
    "`recall` of an early turn": [
      "recall",
      { query: "INVOICE №7." },
      (found) => found.screens.length + found.memories.length === 2,
    ],
  } as const;
  const sizes = [];
  for (const turns of [1000, 10_000]) {
    fill(dataDir, `t${turns}`, record, turns);
    const client = await product.connect({ args: ["--tools", "memory", "--data-dir", dataDir] });
    const time = ([tool, args, isRight], session_id = `t${turns}`) =>
      timed(async () => {
        const { text } = await client.call(tool, { ...args, session_id });
        if (!isRight(JSON.parse(text))) throw new Error(`${tool} gave ${text.slice(0, 300)}`);
      });
    const times = {};
    const cold = await repeat(5, (at) => {
      fill(dataDir, `cold${turns}-${at}`, record, turns);
      return time(asks["`recall` of an early turn"], `cold${turns}-${at}`);
    });
    for (const [name, ask] of Object.entries(asks)) times[name] = median(await repeat(samples, () => time(ask)));
    sizes.push({ ...times, "A session's first `recall`, which indexes it,": median(cold) });
  }
  return Object.keys(sizes[0]).map((name) => ({
    name: `${name} on 10,000 turns against 1,000`,
    unit: "ms",
    ours: sizes[1][name],
    baseline: sizes[0][name],
    target: within(10),
    minor: name.includes("`history`"),
  }));
}

const group: Group = ({ quick }) =>
  withScene(factory, ({ desktop, app }) =>
    withOurs(desktop, async (ours) => {
      const dataDir = mkdtempSync(join(desktop.dir, "sessions-"));
      const bound = await ours.product.connect({
        structured: false,
        args: ["--data-dir", dataDir, "--session", "real"],
      });
      const target = app.control.exec(await ours.call("map"))?.[0];
      const rounds = await repeat(quick ? 9 : 31, async () => ({
        plain: await timed(() => ours.call("click", { target })),
        archived: await timed(async () => {
          const { text } = await bound.call("click", { target });
          if (!/^turn: \d+$/m.test(text)) throw new Error(`The click was not archived: ${text}`);
        }),
        shot: await timed(() => ours.call("shot", { screen: true, format: "png", max_width: 8192 })),
      }));
      const record = JSON.parse(readFileSync(join(dataDir, "real", "history.jsonl"), "utf8").split("\n")[0]);
      const writing = {
        name: "What archiving adds to an action, against a full-size PNG `shot`",
        unit: "ms",
        ours: median(rounds.map(({ plain, archived }) => archived - plain)),
        baseline: median(rounds.map(({ shot }) => shot)),
        target: within(2),
      };
      return [writing, ...(await reading(ours, dataDir, record, quick ? 21 : 101))];
    }),
  );

export default group;
