/**
 * How many calls it takes to learn of something that happens after ten minutes.
 *
 * One rule watches the GTK 3 fixture, and beside it `wait_for` is called for 55 s again and again.
 */
import { setTimeout as delay } from "node:timers/promises";
import { startFixture } from "../support/fixture.js";
import { atMost, type Group } from "./rig/rows.js";
import { channelOf, withDesktop, withOurs } from "./rig/scene.js";

const AFTER_MS = 600_000;
const WHEN = { window: "Fixture", text: "FAILED" };

export const alongside = true;

const group: Group = async ({ quick }) =>
  quick
    ? []
    : withDesktop((desktop) =>
        withOurs(desktop, async ({ client, call }) => {
          const fixture = await startFixture(desktop, "gtk3");
          const heard = channelOf(client);
          const calls = { rule: 1, polling: 1 };
          await call("rule", { name: "build", when: WHEN });
          const failure = delay(AFTER_MS).then(() => fixture.send("status FAILED"));
          while ((await call("wait_for", { ...WHEN, timeout_s: 55 })).startsWith("not matched")) calls.polling++;
          await Promise.all([failure, heard.next("fired")]);
          const name = "Calls to learn of something after 10 minutes: a rule against `wait_for`";
          return [{ name, unit: "calls", ours: calls.rule, baseline: calls.polling, target: atMost(1) }];
        }),
      );

export default group;
