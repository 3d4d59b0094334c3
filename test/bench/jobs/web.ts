/** Jobs in a browser's own parts: the address bar, tabs, downloads and prompts. */
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { geckoArguments } from "../../support/firefox.js";
import { CHROMIUM_ARGUMENTS } from "../../support/fixture.js";
import { click, steps } from "../tasks/task.js";
import { act, type Job, type Setting, textOf, type, until, write } from "./job.js";

const PRICES = "item,price\nrope,12\n";
const PAGES: Record<string, string> = {
  "/shop": `<title>Shop</title><h1>Shop</h1><a href="/prices.csv" download>Price list</a>
<button onclick="Notification.requestPermission().then((answer) => fetch('/' + answer))">Tell me of offers</button>`,
  "/inbox": "<title>Messages</title><h1>Messages</h1><p>Your booking number is HB-20931.",
  "/check-in": `<title>Check-in</title><form action="/done"><label>Booking number <input name="booking"></label>
<label>Seat <select name="seat"><option>Aisle<option>Window</select></label><button>Check in</button></form>`,
  "/prices.csv": PRICES,
};

type Browser = "chromium" | "firefox-esr";

async function withSite(
  home: string,
  browser: Browser,
  paths: string[],
  isRight: (asked: string[]) => boolean,
): Promise<Setting> {
  const asked: string[] = [];
  const server = createServer(({ url = "" }, response) => {
    asked.push(url);
    response.setHeader("content-type", url.endsWith(".csv") ? "application/octet-stream" : "text/html");
    response.end(PAGES[url] ?? "<title>Done</title><h1>Done</h1>");
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const downloads = join(home, "Downloads");
  write(home, "chromium/Default/Preferences", JSON.stringify({ download: { default_directory: downloads } }));
  write(downloads, "earlier.txt", "");
  const own =
    browser === "chromium"
      ? [...CHROMIUM_ARGUMENTS, `--user-data-dir=${home}/chromium`]
      : geckoArguments(home, { "browser.download.folderList": 2, "browser.download.dir": downloads });
  return {
    launch: { command: browser, args: [...own, ...paths.map((path) => address + path)] },
    address,
    isRight: () => isRight(asked),
    close: () => server.close().closeAllConnections(),
  };
}

export const download = (browser: Browser): Job => ({
  name: `download in ${browser}`,
  wording: "Go to /shop on this site, let it send notifications of offers, and download the price list.",
  setUp: (home) =>
    withSite(
      home,
      browser,
      ["/"],
      (asked) => asked.includes("/granted") && textOf(home, "Downloads", "prices.csv") === PRICES,
    ),
  script: async (call, { address }) => {
    await steps(call, until('heading "Done"'), act("navigate", undefined, `${address}/shop`));
    return steps(
      call,
      click("button Tell me"),
      until('button "Allow"'),
      click('button "Allow"'),
      click("link Price list"),
    );
  },
});

export const checkIn = (browser: Browser): Job => ({
  name: `check-in in ${browser}`,
  wording: "Check in for a window seat. The booking number is in the other tab.",
  setUp: (home) =>
    withSite(
      home,
      browser,
      ["/check-in", "/inbox"],
      (asked) => String(asked.filter((url) => url.startsWith("/done"))) === "/done?booking=HB-20931&seat=Window",
    ),
  script: async (call) => {
    const message = await steps(call, until("tab Messages"), click("tab Messages"), until("text booking number"));
    const number = /is ([\w-]+)/.exec(message.slice(message.indexOf("Your booking")))?.[1] ?? "";
    return steps(
      call,
      click("tab Check-in"),
      type(number, "textbox Booking"),
      act("select", "combobox Seat", "Window"),
      click('button "Check in"'),
    );
  },
});
