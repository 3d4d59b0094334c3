/**
 * A huge table must cost no more than its visible rows.
 *
 * The table is the GTK 3 fixture's. Each size gets the median of 3 new daemons.
 */
import { startFixture } from "../support/fixture.js";
import { groupOf } from "./rig/processes.js";
import { type Group, median, repeat, timed, within } from "./rig/rows.js";
import { atRest, WHOLE, withDesktop, withOurs } from "./rig/scene.js";

const group: Group = ({ quick }) =>
  withDesktop(async (desktop) => {
    async function firstMap(rows: number): Promise<number> {
      const fixture = await startFixture(desktop, "gtk3");
      await fixture.send(`table ${rows}`);
      await atRest(() => groupOf(fixture.pid));
      const times = await repeat(quick ? 1 : 3, () =>
        withOurs(desktop, ({ call }) =>
          timed(async () => {
            const text = await call("map", { window: "Table", ...WHOLE });
            if (!text.includes('"Row 10"')) throw new Error(`The map lacks the visible rows: ${text}`);
          }),
        ),
      );
      await fixture.stop();
      return median(times);
    }
    const [baseline, ours] = [await firstMap(100), await firstMap(100_000)];
    return [{ name: "First map of 100,000 rows against 100, GTK 3", unit: "ms", ours, baseline, target: within(3) }];
  });

export default group;
