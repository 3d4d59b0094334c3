/** Toasts and tickers in Chromium. */
import { expect, it } from "vitest";
import { servePage } from "../../support/page.js";
import { changesIn, cursorNow, ok, waitFor, watchUntil } from "../../support/results.js";
import { useLinuxStage } from "../../support/stage.js";

const stage = useLinuxStage();

it("tells a plain toast between two calls once, and neither a spinner nor a tooltip", async () => {
  const browser = await servePage(
    stage.desktop,
    `<title>Toasts</title><button onclick="run()">Sync</button><button>Other</button><h1 id="state">Idle</h1>
    <script>
      const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
      async function show(html) {
        const box = document.body.appendChild(Object.assign(document.createElement("div"), { innerHTML: html }));
        await pause(1500);
        box.remove();
        await pause(500);
      }
      async function run() {
        await pause(1000);
        await show("<progress></progress> Working");
        await show("<div role=tooltip>Sends your changes</div>");
        await show("Server said no <button>Retry</button>");
        state.textContent = "Through";
      }
    </script>`,
  );
  const click = async (target: string) => (await ok(stage.client, "click", { window: "Toasts", target })).text;
  await waitFor(stage.client, { window: "Toasts", target: "Sync" });
  await click("Sync");
  await waitFor(stage.client, { window: "Toasts", text: "Through" });
  expect((await click("Other")).match(/flashed "[^"]*"/g)).toEqual(['flashed "Server said no"']);
  expect(await click("Other")).not.toContain("flashed");
  await browser.stop();
});

it("folds a page's clock and prices into one line, and can be held to its table", async () => {
  const browser = await servePage(
    stage.desktop,
    `<title>Prices</title><p>Up for <span id="up">0</span> s</p>
    <table aria-label="Quotes"><tr><th>Share<th>Price<tr><td>Acme<td id="price">100</table>
    <script>let count = 0; setInterval(() => { up.textContent = ++count; price.textContent = 100 + count / 4 }, 300)</script>`,
  );
  await waitFor(stage.client, { window: "Prices", text: "Acme" });
  const since = await cursorNow(stage.client);
  const filters = { window: "Prices", kinds: ["ui"] };
  await watchUntil(
    stage.client,
    since,
    (all) => changesIn(all).filter(({ role }) => role === "cell").length >= 8,
    filters,
  );
  const sumUp = async (args = {}) => (await ok(stage.client, "watch", { ...filters, since, net: true, ...args })).text;
  expect(await sumUp()).toMatch(
    /^\d\d:\d\d:\d\d ticking \(\d+ changes\) in window [^\n]*text "[^\n]*\nnow \S+\ncursor \S+$/,
  );
  expect(await sumUp({ target: 'table "Quotes"' })).toMatch(/"Prices[^"]*": e\d+ cell "[\d.]+"\nnow/);
  await browser.stop();
});
