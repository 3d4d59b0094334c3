import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { PrivateDesktop } from "../../adapters/private-desktop/index.js";
import { openInChromium } from "./fixture.js";

/** Shows a page in a browser of its own. The bodies of what it posts are kept, and answered with `reply`. */
export async function servePage(desktop: PrivateDesktop, html: string, reply = "", open = openInChromium) {
  const posted: string[] = [];
  const server = createServer(async (request, response) => {
    if (request.method === "POST") posted.push(await text(request));
    response.setHeader("content-type", "text/html; charset=utf-8");
    response.end(`<!doctype html>${request.method === "POST" ? reply : html}`);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  const browser = open(desktop, url);
  void browser.ended.then(() => server.close().closeAllConnections());
  return { url, posted, stop: browser.stop };
}
