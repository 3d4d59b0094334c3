/** One browser for many pages: a test shows its page in it, and asks the page itself what has happened. */
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { createInterface } from "node:readline";
import { PassThrough } from "node:stream";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll } from "vitest";
import { openInChromium } from "./fixture.js";
import { ok, waitFor } from "./results.js";
import type { LinuxStage } from "./stage.js";

const AGENT = `<script>(async () => {
  for (let answer = ""; ; ) {
    const code = await (await fetch("/next", { method: "POST", body: answer })).text();
    if (code === "reload") return location.reload();
    answer = JSON.stringify({ value: await (0, eval)(code) });
  }
})()</script>`;

export interface LivePage {
  /** The title of its window. */
  window: string;
  /** Loads the HTML afresh, and waits until deskwatch sees it. */
  show(html: string): Promise<void>;
  /** The value of an expression in the page. */
  value(code: string): Promise<unknown>;
}

export function useLivePage(stage: LinuxStage, window = "Live page"): LivePage {
  const [questions, answers] = [new PassThrough(), new PassThrough()];
  const [asked, answered] = [questions, answers].map((input) => createInterface({ input })[Symbol.asyncIterator]());
  let [content, serial] = ["", 0];
  const server = createServer(async (request, response) => {
    response.setHeader("content-type", "text/html; charset=utf-8");
    if (request.url !== "/next") return response.end(`<!doctype html><title>${window}</title>${content}${AGENT}`);
    const answer = await text(request);
    if (answer) answers.write(`${answer}\n`);
    return response.end(JSON.parse((await asked.next()).value));
  });
  let browser: ReturnType<typeof openInChromium>;
  beforeAll(async () => {
    await once(server.listen(0, "127.0.0.1").unref(), "listening");
    // It has all its features, so that its own hidden documents lie beside the page's.
    browser = openInChromium(stage.desktop, `http://127.0.0.1:${(server.address() as AddressInfo).port}/`, "");
    await value("0");
  });
  afterAll(async () => {
    await browser?.stop();
    server.close().closeAllConnections();
  });
  const value = async (code: string) => {
    questions.write(`${JSON.stringify(code)}\n`);
    return JSON.parse((await answered.next()).value).value;
  };
  const show = async (html: string) => {
    content = `${html}<p>Page ${++serial}</p>`;
    questions.write('"reload"\n');
    await waitFor(stage.client, { window, target: `text "Page ${serial}"` });
    await ok(stage.client, "windows", { window, action: "focus" });
  };
  return { window, show, value };
}
