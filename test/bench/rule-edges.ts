/**
 * Whether each of 1,000 edges fires once, amid a flood and with the helpers killed now and then.
 *
 * Fifty of the person's rules watch one window, each with a program that notes its firings. Each condition holds and
 * ceases 20 times. Another watched window makes 1,000 changes a second, and a helper is killed every 12 s.
 */
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import fc from "fast-check";
import { startFixture } from "../support/fixture.js";
import { type Group, NONE, repeat } from "./rig/rows.js";
import { withDesktop, withOurs } from "./rig/scene.js";

const RULES = 50;
/** A condition holds, and then doesn't, for a random time between these. */
const LASTS_MS = { min: 500, max: 2500 };
const KILL_EVERY_MS = 12_000;
/** For the last actions. */
const AFTER_MS = 4000;

const group: Group = ({ quick }) =>
  withDesktop((desktop) =>
    withOurs(desktop, async ({ product }) => {
      const each = quick ? 4 : 20;
      const watched = await startFixture(desktop, "gtk3", { title: "Watched" });
      const flooded = await startFixture(desktop, "gtk3", { title: "Flooded" });
      await Promise.all([watched.send(`fill ${RULES}`), flooded.send("fill 100")]);
      const out = join(product.home, "firings");
      const folder = join(product.home, "rules");
      const save = (name: string, rule: object) => writeFileSync(join(folder, `${name}.json`), JSON.stringify(rule));
      mkdirSync(folder);
      save("flood", { when: { window: "Flooded", text: "never" } });
      for (let rule = 0; rule < RULES; rule++)
        save(`${rule}`, {
          when: { window: "Watched", matches: `^Edge ${rule}\\.` },
          then: { run: ["sh", "-c", 'cat >> "$0"', out] },
        });
      const client = await product.connect();
      const listed = async () => (await client.call("rule")).data.rules;
      if ((await listed()).filter(({ state }) => state === "watching").length <= RULES)
        throw new Error("A rule is blind.");

      const times = fc.sample(fc.noBias(fc.integer(LASTS_MS)), { seed: 1, numRuns: 2 * RULES * each });
      const play = (rule: number) =>
        repeat(each, async (at) => {
          await watched.send(`rename ${rule} Rest`);
          await delay(times.pop());
          await watched.send(`rename ${rule} Edge ${rule}.${at}`);
          await delay(times.pop());
          return { rule, text: `Edge ${rule}.${at}` };
        });
      let kills = 0;
      const flooding = setInterval(() => void flooded.send("flood 100"), 100);
      const killing = setInterval(async () => {
        const { helpers } = (await client.call("status")).data;
        const { pid } = helpers[++kills % 2];
        if (pid) process.kill(pid, "SIGKILL");
      }, KILL_EVERY_MS);
      const edges = (await Promise.all(Array.from({ length: RULES }, (_, rule) => play(rule)))).flat();
      for (const timer of [flooding, killing]) clearInterval(timer);
      await delay(AFTER_MS);

      const acted = (existsSync(out) ? readFileSync(out, "utf8").trim().split("\n") : []).map(
        (line) => JSON.parse(line).match,
      );
      const missed = edges.filter(({ text }) => !acted.includes(text));
      const uncounted = ({ name, lost, gaps }) =>
        missed.filter(({ rule }) => `${rule}` === name).length - Object.values(lost).reduce((a, b) => a + b, gaps);
      const silent = (await listed()).reduce((sum, report) => sum + Math.max(0, uncounted(report)), 0);
      return [
        {
          name: `Of ${edges.length.toLocaleString("en")} edges, those that did not fire`,
          unit: "",
          ours: missed.length,
        },
        { name: "… beyond what their rules counted as lost or as gaps", unit: "", ours: silent, target: NONE },
        { name: "… actions that ran twice", unit: "", ours: acted.length - new Set(acted).size, target: NONE },
      ];
    }),
  );

export default group;
