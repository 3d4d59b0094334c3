/**
 * Whether an effect goes untold on a busy machine.
 *
 * Each of 1,000 clicks in Chromium adds a numbered receipt to a list, after a delay of up to 400 ms, which is longer than
 * an action waits for quiet. One busy process runs for each core. The clicks follow each other at once, and a receipt
 * counts as missed if no answer names it. The list keeps the last ten.
 */
import { availableParallelism } from "node:os";
import { setTimeout as delay } from "node:timers/promises";
import { openInChromium } from "../support/fixture.js";
import { servePage } from "./rig/pages.js";
import { type Group, NONE, repeat } from "./rig/rows.js";
import { withDesktop, withOurs } from "./rig/scene.js";

const PAGE = `<title>Till</title><button onclick="order()">Order</button> <button>Rest</button><p id=last>None</p><ul id=list></ul>
  <script>
    let count = 0;
    function order() {
      const item = Object.assign(document.createElement("li"), { textContent: "Receipt " + ++count });
      last.textContent = "Ordered " + count;
      setTimeout(() => (list.append(item), list.children[10] && list.firstChild.remove()), (count * 137) % 400);
    }
  </script>`;

const group: Group = ({ quick }) =>
  withDesktop((desktop) =>
    withOurs(desktop, async ({ call }) => {
      const clicks = quick ? 100 : 1000;
      await openInChromium(desktop, (await servePage(PAGE)).url);
      await call("wait_for", { window: "Till", target: "Order", timeout_s: 55 });
      await repeat(availableParallelism(), async () => desktop.spawn("sh", ["-c", "while :; do :; done"]));
      const answers = await repeat(clicks, () => call("click", { window: "Till", target: 'button "Order"' }));
      await delay(2000);
      answers.push(await call("click", { target: 'button "Rest"' }));
      if (!(await call("read")).includes(`Ordered ${clicks}`))
        throw new Error("A click did not arrive, or came twice.");
      const told = (pattern: RegExp) => new Set(answers.flatMap((answer) => answer.match(pattern) ?? [])).size;
      return [
        {
          name: `Effects missed in ${clicks.toLocaleString("en")} actions on a busy machine`,
          unit: "",
          ours: clicks - told(/(?<=^(?:earlier: )?[+~] .*"Receipt )\d+(?=")/gm),
          target: NONE,
        },
      ];
    }),
  );

export default group;
