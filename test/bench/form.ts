/**
 * Twenty fields, by their refs, in one `steps`, against a call for each.
 *
 * The figures are the medians of 3 pairs.
 */
import { openInChromium } from "../support/fixture.js";
import { servePage } from "./rig/pages.js";
import { type Group, median, type Row, repeat, timed, timesLess } from "./rig/rows.js";
import { withDesktop, withOurs } from "./rig/scene.js";
import { start } from "./tasks/task.js";

const FIELDS = Array.from({ length: 20 }, (_, at) => `Field ${at + 1}`);
const PAGE = `<title>Form</title>${FIELDS.map((name) => `<label>${name} <input></label> `).join("")}`;
const OPENERS = {
  zenity: async (desktop) =>
    start(desktop, "zenity", ["--forms", "--title=Form", ...FIELDS.map((name) => `--add-entry=${name}`)]),
  Chromium: async (desktop) => openInChromium(desktop, (await servePage(PAGE)).url),
};

const group: Group = async ({ quick }) => {
  const rows: Row[] = [];
  for (const [program, open] of Object.entries(OPENERS)) {
    const row = withDesktop((desktop) =>
      withOurs(desktop, async ({ call }) => {
        await open(desktop);
        await call("wait_for", { window: "Form", target: "textbox #20", timeout_s: 55 });
        const refs = (await call("map")).match(/e\d+(?= textbox(?! "Address))/g);
        let round = 0;
        const fill = async (send: (steps: Record<string, unknown>[]) => Promise<unknown>) => {
          const text = `The value of round number ${++round}`;
          const ms = await timed(() => send(refs.map((target) => ({ target, text, clear: true }))));
          if ((await call("map", { refresh: true })).split(`="${text}"`).length <= FIELDS.length)
            throw new Error("A field is not filled.");
          return ms;
        };
        const pairs = await repeat(quick ? 1 : 3, async () => [
          await fill((all) => call("steps", { steps: all.map((each) => ({ tool: "type", ...each })) })),
          await fill((all) => repeat(all.length, (at) => call("type", all[at]))),
        ]);
        const [ours, baseline] = [0, 1].map((at) => median(pairs.map((pair) => pair[at])));
        return {
          name: `20 fields in one \`steps\`, against a call for each, ${program}`,
          unit: "ms",
          ours,
          baseline,
          goal: timesLess(5),
        };
      }),
    );
    rows.push(await row);
  }
  return rows;
};

export default group;
