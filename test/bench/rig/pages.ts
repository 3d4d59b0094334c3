/** The pages that deskwatch and its peers are compared on, served on loopback. */
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

const ITEMS = 500;

const page = (title: string, body: string) => `<!doctype html><html lang="en"><meta charset="utf-8">
<title>${title}</title>${body}
<script>const post = (data) => fetch("/", { method: "POST", body: JSON.stringify(data) }).then((reply) => reply.text());</script>`;

export const FORM = page(
  "Order {load}",
  `<h1>Order</h1>
<form onsubmit="post(Object.fromEntries(new FormData(this))).then((said) => { reply.textContent = said; }); return false">
<p><label>Name <input name="name" autocomplete="off"></label>
<p><label>Email <input name="email" autocomplete="off"></label>
<p><label>Plan <select name="plan"><option>Free<option>Team<option>Company</select></label>
<p><label><input type="checkbox" name="terms"> Accept the terms</label>
<p><button>Send</button>
</form><p id="reply" role="status"></p>`,
);

const item = (n: number) =>
  `<p><label>Field ${n} <input></label> <button>Save ${n}</button> <a href="#${n}">Link ${n}</a> <label><input type="checkbox"> Check ${n}</label>`;

/** 2,000 controls. A button sends its paragraph's fields, and the reply appears at the paragraph's end. */
export const LONG = page(
  "Long page",
  `${Array.from({ length: ITEMS }, (_, at) => item(at + 1)).join("\n")}
<script>onclick = async ({ target }) => {
  if (target.tagName !== "BUTTON") return;
  const [field, box] = target.parentNode.querySelectorAll("input");
  target.parentNode.append(await post({ button: target.textContent, text: field.value, checked: box.checked }));
};</script>`,
);

/** Those of `LONG`, as a map and a snapshot both print them. */
export const CONTROLS = Array.from({ length: ITEMS }, (_, at) =>
  ['textbox "Field', 'button "Save', 'link "Link', 'checkbox "Check'].map((start) => `${start} ${at + 1}"`),
).flat();

/** `{load}` in the page stands for the number of times it was loaded. A post is answered with a random receipt. */
export async function servePage(html: string | (() => string)) {
  const received: { data: unknown; receipt: string }[] = [];
  let loads = 0;
  const server = createServer(async (request, response) => {
    if (request.url !== "/") return response.writeHead(404).end();
    if (request.method !== "POST")
      return response
        .setHeader("content-type", "text/html")
        .end((typeof html === "string" ? html : html()).replace("{load}", `${++loads}`));
    const receipt = `Receipt ${1000 + Math.floor(Math.random() * 9000)}`;
    received.push({ data: JSON.parse(await text(request)), receipt });
    return response.end(receipt);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`, received, loads: () => loads };
}
