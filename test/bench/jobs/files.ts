/** Jobs in file managers and terminals. */
import { chmodSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { click, menu, steps } from "../tasks/task.js";
import { act, enter, type Job, press, textOf, type, until, write } from "./job.js";

const listing = (...path: string[]) => String(readdirSync(join(...path), { recursive: true }).sort());

const PROMPT = until("terminal", { quiet_s: 0.5 });

export const tidy: Job = {
  name: "tidy",
  wording:
    'In the folder inbox, move the three invoices into a new folder "Invoices", and rename draft.txt to letter.txt.',
  setUp(home) {
    for (const name of ["draft", "invoice-1", "invoice-2", "invoice-3", "notes"])
      write(home, `inbox/${name}.txt`, name);
    const wanted = "Invoices,Invoices/invoice-1.txt,Invoices/invoice-2.txt,Invoices/invoice-3.txt,letter.txt,notes.txt";
    return {
      launch: { command: "nautilus", args: ["inbox"] },
      isRight: () => listing(home, "inbox") === wanted && textOf(home, "inbox/letter.txt") === "draft",
    };
  },
  script: async (call) => {
    await steps(
      call,
      until("invoice-1.txt"),
      click("invoice-1.txt"),
      { ...click("invoice-3.txt"), modifiers: ["Shift"] },
      { ...click("invoice-2.txt"), button: "right" },
    );
    await steps(call, click("menuitem New Folder"), until("textbox Folder name"));
    await steps(call, type("Invoices", "textbox Folder name", { clear: true, submit: true }), until('cell "Invoices"'));
    return steps(call, click("draft.txt"), press("F2"), until("textbox New Filename"), enter("letter"));
  },
};

export const archive: Job = {
  name: "archive",
  wording:
    "The folder scans has 5,000 files. Rename scan-4200.txt to contract.txt, and move scan-3100.txt to scan-3102.txt into the folder kept beside it.",
  setUp(home) {
    for (let at = 1; at <= 5000; at++) write(home, `scans/scan-${at}.txt`, `${at}`);
    write(home, "kept/first.txt", "");
    return {
      launch: { command: "thunar", args: ["scans"] },
      isRight: () =>
        listing(home, "kept") === "first.txt,scan-3100.txt,scan-3101.txt,scan-3102.txt" &&
        textOf(home, "scans/contract.txt") === "4200" &&
        readdirSync(join(home, "scans")).length === 4997,
    };
  },
  script: async (call, { home }) => {
    const toRow = (name: string) => ({ tool: "scroll", target: "table #2", until: name });
    await steps(
      call,
      menu("View > List View"),
      until("status 5000 files"),
      toRow("scan-4200.txt"),
      click("scan-4200.txt"),
      press("F2"),
    );
    // After a new name, Thunar's rows out of view are unknown until its view is made anew.
    await steps(
      call,
      type("contract.txt", "textbox", { clear: true, submit: true }),
      until('cell "contract.txt"'),
      menu("View > Icon View"),
      menu("View > List View"),
    );
    await steps(call, toRow("scan-3101.txt"), click("scan-3100.txt"), {
      ...click("scan-3102.txt"),
      modifiers: ["Shift"],
    });
    return steps(
      call,
      press("Ctrl+X"),
      act("navigate", undefined, join(home, "kept")),
      until('cell "first.txt"'),
      press("Ctrl+V"),
    );
  },
};

export const build: Job = {
  name: "build",
  wording: "Run ./build.sh in the terminal. It prints a long log. Do what the warning in it asks, and run it again.",
  setUp(home) {
    const warn = "[ -e settings-7.conf ] || echo 'warning: create the empty file settings-7.conf'";
    write(
      home,
      "build.sh",
      `seq -f 'compiling part %g' 40; ${warn}; seq -f 'linking part %g' 300; [ -e settings-7.conf ] && touch built\n`,
    );
    chmodSync(join(home, "build.sh"), 0o755);
    return { launch: { command: "lxterminal", args: ["--no-remote"] }, isRight: () => existsSync(join(home, "built")) };
  },
  script: async (call) => {
    const log = await steps(call, PROMPT, enter("./build.sh"));
    return steps(call, enter(`touch ${/empty file ([\w.-]+)/.exec(log)?.[1]}; ./build.sh`));
  },
};

export const cleanUp: Job = {
  name: "clean-up",
  wording: "In the terminal, find the largest file in logs, remove it with rm -i, and pack the others into logs.tar.",
  setUp(home) {
    for (const [name, size] of Object.entries({ app: 300, mail: 9000, web: 4000 }))
      write(home, `logs/${name}.log`, "x".repeat(size));
    return {
      launch: { command: "xfce4-terminal", args: ["--disable-server"] },
      isRight: () =>
        listing(home, "logs") === "app.log,web.log" &&
        String(
          textOf(home, "logs.tar")
            .match(/\w+\.log/g)
            ?.sort(),
        ) === "app.log,web.log",
    };
  },
  script: async (call) => {
    const largest = /\\n(\w+\.log)/.exec(await steps(call, PROMPT, enter("ls -S logs")))?.[1];
    await steps(call, enter(`rm -i logs/${largest}`));
    return steps(call, enter("y"), enter("tar cf logs.tar logs"));
  },
};
