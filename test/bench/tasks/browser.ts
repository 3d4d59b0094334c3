/** Tasks in Chromium. The server says what it received, and answers with a receipt that the caller must read. */
import { isDeepStrictEqual } from "node:util";
import { openInChromium } from "../../support/fixture.js";
import { CONTROLS, FORM, LONG, servePage } from "../rig/pages.js";
import { click, refIn, steps, type Task } from "./task.js";

type Served = Awaited<ReturnType<typeof servePage>>;

function sentOnce({ received }: Served, data: object): (answer: string) => boolean {
  received.length = 0;
  return (answer) =>
    received.length === 1 && isDeepStrictEqual(received[0]?.data, data) && answer.includes(`${received[0]?.receipt}`);
}

const refOnPage = (snapshot: string, label: string) =>
  new RegExp(`${label}.*?\\[ref=(\\w+)`).exec(snapshot)?.[1] ?? "none";

/** Fill in two fields, a select and a checkbox, send them, and read the reply. */
export const form: Task = {
  name: "form",
  peers: ["xa11y", "Playwright"],
  async open({ desktop, press, until, varies }) {
    const served = await servePage(FORM);
    const { pid } = openInChromium(desktop, served.url);
    await until({ window: "Order", target: "Send" });
    const usual = { name: "Ada Lovelace", email: "ada@example.org", plan: "Team", terms: "on" };
    let order = usual;
    const fill = (name: string, email: string, plan: string, terms: string, send: string) => [
      { tool: "type", target: name, text: order.name },
      { tool: "type", target: email, text: order.email },
      { tool: "act", target: plan, action: "select", value: order.plan },
      { tool: "act", target: terms, action: "check" },
      click(send),
    ];
    const labels = [
      'textbox "Name"',
      'textbox "Email"',
      'combobox "Plan"',
      'checkbox "Accept the terms"',
      'button "Send"',
    ];
    return {
      url: served.url,
      async prepare(number, peer) {
        order =
          varies && number > 0 ? { ...usual, name: `Zoë ${number}`, plan: number % 2 ? "Company" : "Free" } : usual;
        if (peer !== "Playwright") {
          const next = served.loads() + 1;
          await press("F5");
          await until({ window: "Order", target: `document "Order ${next}" > "Send"` });
        }
        return {
          inputs: { name: order.name, email: order.email, plan: order.plan },
          byHand: {
            window: "Order",
            async play(person) {
              await person.click('textbox "Name"');
              await person.type(`${order.name}\t${order.email}`);
              await person.click('combobox "Plan"');
              await person.press("Down", "Return");
              for (const target of labels.slice(-2)) await person.click(target);
            },
          },
          knowing: (call) => steps(call, ...fill("Name", "Email", "Plan", "Accept the terms", "Send")),
          async newcomer(call) {
            const map = await call("map");
            const [name = "", email = "", plan = "", terms = "", send = ""] = labels.map((label) => refIn(map, label));
            return steps(call, ...fill(name, email, plan, terms, send));
          },
          async xa11y(call) {
            await call("find", { pid, selector: 'text_field[name="Name"]' });
            await call("action", { pid, action: "focus", selector: 'text_field[name="Name"]' });
            for (const text of [order.name, order.email]) {
              await call("type", { text });
              await call("key", { key: "Tab" });
            }
            await call("type", { text: order.plan });
            await call("action", { pid, action: "toggle", selector: "check_box" });
            await call("action", { pid, action: "press", selector: 'button[name="Send"]' });
            return call("find", { pid, selector: 'static_text[name^="Receipt"]' });
          },
          async Playwright(call) {
            const snapshot = await call("browser_snapshot");
            const [send, ...others] = labels.map((label) => refOnPage(snapshot, label)).reverse();
            const values = [order.name, order.email, order.plan, "true"];
            const fields = others.reverse().map((target, at) => {
              const [type, name] = labels[at]?.split(/ "|"/) ?? [];
              return { target, type, name, value: values[at] };
            });
            await call("browser_fill_form", { fields });
            await call("browser_click", { target: send });
            return call("browser_snapshot");
          },
          isRight: sentOnce(served, order),
        };
      },
    };
  },
};

/** Fill in and save one paragraph far down a page of 2,000 controls, another in each run, and read the reply. */
export const longPage: Task = {
  name: "long page",
  peers: ["Playwright"],
  async open({ desktop, until }) {
    const served = await servePage(LONG);
    openInChromium(desktop, served.url);
    await until({ window: "Long page", target: CONTROLS.at(-1) });
    return {
      url: served.url,
      async prepare(number) {
        const n = 100 + ((337 + number * 151) % 400);
        const fill = (field: string, box: string) => [
          { tool: "type", target: field, text: "Ada" },
          { tool: "act", target: box, action: "check" },
        ];
        return {
          inputs: { n: `${n}` },
          knowing: (call) =>
            steps(call, ...fill(`Field ${n}`, `Check ${n}`), {
              ...click(`Save ${n}`),
              expect: `"Save ${n}" > Receipt`,
              timeout_s: 20,
            }),
          async newcomer(call) {
            const map = await call("map", { query: `${n}`, include_offscreen: true });
            const done = await steps(
              call,
              ...fill(refIn(map, "textbox"), refIn(map, "checkbox")),
              click(refIn(map, "button")),
            );
            return /still changing.*\n(?!\d)/.test(done) ? done + (await call("map", { refresh: true })) : done;
          },
          // By selectors, as a caller that knows the page would: a whole snapshot is over 100,000 characters.
          async Playwright(call) {
            const row = `p:nth-of-type(${n})`;
            const fields = [
              { target: `${row} input:not([type])`, name: `Field ${n}`, type: "textbox", value: "Ada" },
              { target: `${row} [type=checkbox]`, name: `Check ${n}`, type: "checkbox", value: "true" },
            ];
            await call("browser_fill_form", { fields });
            await call("browser_click", { target: `${row} button` });
            return call("browser_snapshot", { target: row });
          },
          isRight: sentOnce(served, { button: `Save ${n}`, text: "Ada", checked: true }),
        };
      },
    };
  },
};
