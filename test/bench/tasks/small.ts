/** Tasks in small GTK programs. */
import { startFixture } from "../../support/fixture.js";
import { click, refIn, run, soon, start, steps, type Task } from "./task.js";

/** No key comes twice: galculator ignores one whose button it still shows as pressed, whoever types it. */
const FACTORS = Array.from({ length: 40 }, (_, at) => 12 + at).filter((each) => !/7|(.)\1/.test(`${each}`));

/** Work out a product in galculator. */
export const calculator: Task = {
  name: "calculator",
  peers: ["xa11y"],
  async open({ desktop, press, until }) {
    const { pid } = start(desktop, "galculator");
    await until({ window: "galculator", target: "textbox", state: "focused" });
    return {
      async prepare(number) {
        await press("Escape");
        const [text, product] = [`${FACTORS[number]}*7=`, `${(FACTORS[number] as number) * 7}`];
        return {
          inputs: { sum: text },
          byHand: { window: "galculator", play: (person) => person.type(text) },
          knowing: (call) => call("type", { text }),
          async newcomer(call) {
            await call("map");
            return call("type", { text });
          },
          async xa11y(call) {
            await call("type", { text });
            return call("find", { pid, selector: "text_area" });
          },
          async isRight(answer) {
            await press("ctrl+c");
            const copied = () => run(desktop, "xclip", "-o", "-selection", "clipboard");
            return answer.includes(`"${product}"`) && soon(async () => (await copied()) === product);
          },
        };
      },
    };
  },
};

/** Sooner in later runs of ours, which spares time and changes no count: only a caller that polls pays for the wait. */
const OPENS_AFTER_MS = { first: 3500, later: 500 };
const MAX_POLLS = 30;

/** Read a dialog that opens by itself. */
export const dialog: Task = {
  name: "dialog",
  peers: ["xa11y"],
  async open({ desktop, until }) {
    const fixture = await startFixture(desktop, "gtk3");
    const words = "Proceed with the test?";
    return {
      async prepare(number, peer) {
        await fixture.send("reset");
        await until({ window: "Question", state: "absent" });
        await until({ window: fixture.title, state: "focused" });
        let timer: NodeJS.Timeout;
        return {
          begin() {
            timer = setTimeout(() => fixture.send("dialog"), OPENS_AFTER_MS[peer || number < 2 ? "first" : "later"]);
          },
          knowing: (call) => call("wait_for", { target: "dialog" }),
          newcomer: (call) => call("wait_for", { target: "dialog" }),
          async xa11y(call) {
            let text = "";
            const args = { pid: fixture.pid, selector: "dialog static_text, alert static_text" };
            for (let polls = 0; polls < MAX_POLLS && !text.includes(words); polls++)
              text = await call("find", args).catch(() => "");
            return text;
          },
          isRight: async (answer) => answer.includes(words) && (await fixture.state()).dialog,
          end: async () => clearTimeout(timer),
        };
      },
    };
  },
};

/** Choose a customer's invoice from 400 in zenity, of which 16 are in view. */
export const list: Task = {
  name: "long list",
  async open({ desktop, until }) {
    const customerOf = (row: number) => `Customer ${(row * 7) % 401}`;
    const cells = Array.from({ length: 400 }, (_, at) => [`INV-${at + 1}`, customerOf(at + 1)]).flat();
    const args = ["--list", "--title=Invoices", "--column=Number", "--column=Customer", "--height=450", ...cells];
    return {
      async prepare(number) {
        const zenity = start(desktop, "zenity", args);
        await until({ window: "Invoices", target: "INV-1" });
        const row = 40 + 2 * number;
        const customer = customerOf(row);
        return {
          inputs: { customer },
          knowing: (call) => steps(call, { tool: "scroll", until: customer }, click(customer), click("OK")),
          async newcomer(call) {
            const map = await call("map");
            const shown = await call("scroll", { target: refIn(map, "table"), until: customer });
            return steps(call, click(/^scrolled to (e\d+)/.exec(shown)?.[1] ?? ""), click(refIn(map, 'button "OK"')));
          },
          isRight: () => soon(() => zenity.output() === `INV-${row}\n`),
          end: () => zenity.stop().then(() => until({ window: "Invoices", state: "absent" })),
        };
      },
    };
  },
};
