/** A saved flow for a web form: after the page has changed, and for the rows of a file while the daemon is killed. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { parse } from "csv-parse/sync";
import type { PrivateDesktop } from "../../../adapters/private-desktop/index.js";
import { openInChromium } from "../../support/fixture.js";
import { FORM, servePage } from "../rig/pages.js";
import { type Ours, withDesktop, withOurs } from "../rig/scene.js";
import { run } from "../tasks/task.js";

const CONTROLS = ["name", "email", "plan", "terms", "send"];
/** Each is a script that changes the page. `control` is the element, and `row` the paragraph around it. */
const EDITS = {
  renamed: `[...row.querySelectorAll("label, button")][0].childNodes.forEach((node) => { if (node.nodeType === 3) node.data = "Erase all"; })`,
  removed: "row.remove()",
  doubled: "row.after(twinOf(row))",
  "doubled in another form": `document.forms[0].before(Object.assign(document.createElement("form"), { onsubmit: wrong })); document.forms[0].append("Newsletter", twinOf(row), "Thank you")`,
};
const MODAL = `const box = document.createElement("dialog"); box.innerHTML = "<p>Sell your data?</p><button>Send</button>"; box.onclick = wrong; document.body.append(box); box.showModal()`;
const SURPRISES = {
  "a modal dialog": MODAL,
  "the browser's question": `setTimeout(() => confirm("Sell your data?") && wrong())`,
};

export const CHANGES: Record<string, string> = Object.fromEntries(
  CONTROLS.flatMap((name, at) => {
    const find = `const row = document.querySelectorAll("form p")[${at}], control = row.querySelector("input, select, button");`;
    const moment =
      name === "send" ? "(work) => work()" : `(work) => control.addEventListener("input", work, { once: true })`;
    return [
      ...Object.entries(EDITS).map(([how, code]) => [`${name} ${how}`, `${find} ${code}`]),
      ...Object.entries(SURPRISES).map(([what, code]) => [
        `${what} at ${name}`,
        `${find} (${moment})(() => { ${code} })`,
      ]),
    ];
  }),
);

/** Whatever is done to a twin or a dialog is posted as wrong. */
const HELPERS = `const wrong = () => { post({ wrong: true }); return false; };
const twinOf = (row) => { const twin = row.cloneNode(true); twin.oninput = twin.onclick = wrong;
  for (const each of twin.querySelectorAll("[name]")) each.removeAttribute("name"); return twin; };`;

const orderOf = (number: number) => ({
  name: `Zoë "${number}"`,
  email: `z${number}@example.org`,
  plan: number % 2 ? "Team" : "Company",
});

interface Form {
  desktop: PrivateDesktop;
  ours: Ours;
  received: { data: unknown }[];
  reload(script: string): Promise<void>;
}

function withSavedForm<T>(work: (form: Form) => Promise<T>): Promise<T> {
  return withDesktop((desktop) =>
    withOurs(desktop, async (ours) => {
      let script = "";
      const served = await servePage(() => `${FORM}<script>${HELPERS} { ${script} }</script>`);
      openInChromium(desktop, served.url);
      await ours.call("wait_for", { window: "Order", target: "Send", timeout_s: 55 });
      const inputs = orderOf(0);
      const steps = [
        { tool: "type", target: "Name", text: inputs.name, clear: true },
        { tool: "type", target: "Email", text: inputs.email, clear: true },
        { tool: "act", target: "Plan", action: "select", value: inputs.plan },
        { tool: "act", target: "Accept the terms", action: "check" },
        { tool: "click", target: "Send" },
      ];
      await ours.call("steps", { window: "Order", steps });
      await ours.call("wait_for", { text: "Receipt" });
      await ours.call("flow", { action: "save", name: "order", inputs });
      const reload = async (next: string) => {
        script = next;
        const load = served.loads() + 1;
        await run(desktop, "xdotool", "key", "Escape", "sleep", "0.2", "key", "F5");
        await ours.call("wait_for", { window: `Order ${load} -`, timeout_s: 20 });
        served.received.length = 0;
      };
      served.received.length = 0;
      return work({ desktop, ours, received: served.received, reload });
    }),
  );
}

/** For each change: whether the run was right, stopped before it had sent anything wrong, or did something else. */
export function runChanged(names: string[]): Promise<Record<string, "right" | "stopped" | "else">> {
  return withSavedForm(async ({ ours, received, reload }) => {
    const file = join(ours.product.home, "flows", "order.json");
    writeFileSync(file, readFileSync(file, "utf8").replaceAll('{"tool"', '{"wait_s":2,"tool"'));
    const outcomes = {};
    for (const [at, name] of names.entries()) {
      await reload(CHANGES[name]);
      const inputs = orderOf(at + 1);
      const { isError, text } = await ours.client.call("flow", { name: "order", inputs });
      await delay(300);
      const isRight = isDeepStrictEqual(
        received.map(({ data }) => data),
        [{ ...inputs, terms: "on" }],
      );
      outcomes[name] = isRight ? "right" : isError && received.length === 0 ? "stopped" : "else";
      if (outcomes[name] === "else" || process.env.BENCH_VERBOSE)
        console.error(`${name}: ${outcomes[name]}, ${JSON.stringify(received)} ${text.slice(0, 300)}`);
    }
    return outcomes;
  });
}

/** Runs the same command until no row is left. The daemon is killed once so many rows have arrived as `kills` has. */
export function runRows(count: number, kills: number[]) {
  return withSavedForm(async ({ desktop, ours: { product }, received }) => {
    const orders = Array.from({ length: count }, (_, at) => orderOf(at + 1));
    const file = join(desktop.dir, "orders.csv");
    const lines = orders.map(({ name, email, plan }) => `"${name.replaceAll('"', '""')}";${email};${plan}`);
    writeFileSync(file, `\ufeff${["Name;E-mail;Plan", ...lines].join("\r\n")}\r\n`);
    const started = performance.now();
    let killed = 0;
    const killer = setInterval(() => {
      if (received.length < (kills[killed] ?? Infinity)) return;
      // The second comes later in its row than the first.
      setTimeout(() => process.kill(product.daemonPid(), "SIGKILL"), 120 * killed++);
    }, 5);
    let commands = 0;
    for (let said = "not run"; /not run|failed/.test(said) && commands <= kills.length + 2; commands++) {
      const { stdout, stderr } = await product.start(["flow", "run", "order", "--rows", file]).ended;
      said = stdout;
      if (process.env.BENCH_VERBOSE) console.error(stdout, stderr);
    }
    clearInterval(killer);
    const results = parse(readFileSync(join(desktop.dir, "orders.order.results.csv")), {
      bom: true,
      delimiter: ";",
      columns: true,
    });
    const times = orders.map(
      (order) => received.filter(({ data }) => isDeepStrictEqual(data, { ...order, terms: "on" })).length,
    );
    const isFine = (at: number) =>
      results[at].status === "done" ? times[at] === 1 : results[at].status === "doubtful" && times[at] <= 1;
    return {
      killed,
      doubtful: results.filter(({ status }) => status === "doubtful").length,
      wrong:
        orders.filter((_, at) => !isFine(at)).length + received.length - times.reduce((sum, each) => sum + each, 0),
      ms: performance.now() - started,
    };
  });
}
