/** Jobs in LibreOffice and in a PDF viewer. */
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { flatOds, formula, row } from "../../support/calc.js";
import { officeArguments, report, talk } from "../../support/office.js";
import { click, menu, steps } from "../tasks/task.js";
import { act, enter, type Job, press, textOf, type, until, unzipped, withoutTags, write } from "./job.js";

const office = (home: string, name: string, content: string) => ({
  command: "soffice",
  args: [...officeArguments(join(home, "profile")), write(home, name, content)],
});

const REGIONS = ["North", "East", "South", "West"];
const SALES = Array.from({ length: 299 }, (_, at) => [
  `Order ${at + 1}`,
  REGIONS[(at * 7) % 4],
  ((at * 37) % 97) + 1,
  ((at * 13) % 9) + 2,
]) as [string, string, number, number][];

/** Each row that has a first cell, as its attributes and its cells' texts. */
const rowsIn = (xml: string) =>
  [...xml.matchAll(/<table:table-row([^>]*)>(.*?)<\/table:table-row>/gs)]
    .map(([, attributes = "", cells = ""]) => ({
      isFiltered: attributes.includes('visibility="filter"'),
      cells: [...cells.matchAll(/<table:table-cell([^>]*)>\s*<text:p>(.*?)<\/text:p>/gs)].flatMap(
        ([, own = "", text]) => Array(Number(/repeated="(\d+)"/.exec(own)?.[1] ?? 1)).fill(text),
      ),
    }))
    .filter(({ cells }) => cells.length > 0);

export const sales: Job = {
  name: "sales",
  wording:
    "Import sales.csv, add a column Total of units times price, sort by it from the highest, filter out the North, add a chart, and save it as sales.ods.",
  setUp: (home) => ({
    launch: office(
      home,
      "sales.csv",
      [["Order", "Region", "Units", "Price"], ...SALES].map((each) => each.join(";")).join("\n"),
    ),
    isRight() {
      const xml = unzipped(join(home, "sales.ods"), "content.xml");
      const [head, ...rows] = rowsIn(xml);
      const totals = SALES.map(([, , units, price]) => units * price).sort((a, b) => b - a);
      return (
        head?.cells[4] === "Total" &&
        String(rows.map(({ cells }) => cells[4])) === String(totals) &&
        rows.every(({ cells, isFiltered }) => isFiltered === (cells[1] === "North")) &&
        xml.includes("of:=[.C300]*[.D300]") &&
        xml.includes("<draw:object")
      );
    },
  }),
  script: async (call, { home }) => {
    await call("click", { target: 'button "OK"', expect: "Sheet sales", timeout_s: 25 });
    await steps(call, enter("Total", "E1"), type("=C2*D2", "E2:E300"), click("A1"), menu("Data > Sort"));
    const key = 'group "Sort Key 1" >';
    await steps(
      call,
      act("select", `${key} combobox`, "Total"),
      click(`${key} radio "Descending"`),
      click('button "OK"'),
      menu("Data > AutoFilter"),
      press("Alt+Down", "B1"),
    );
    await steps(call, act("uncheck", "checkbox North"), click('button "OK"'));
    // On a busy machine the chart's wizard takes 10 s to open, and one call has 35 s for all its steps.
    await steps(
      call,
      menu("Insert > Chart"),
      until('button "Finish"'),
      click('button "Finish"'),
      press("Escape Escape"),
    );
    // Calc is silent while it leaves the chart, and then has its own menus back.
    const save = [menu("File > Save As"), act("choose_file", undefined, join(home, "sales.ods"))];
    return steps(call, until('menuitem "Sheet"'), ...save);
  },
};

export const budget: Job = {
  name: "budget",
  wording:
    "In orders.fods, make a summary from G1 on: each region with the sum of its units by a formula, under the bold headers Region and Units. Save it, and say how many units order 254 has.",
  setUp: (home) => ({
    launch: office(
      home,
      "orders.fods",
      flatOds({ name: "orders", rows: [["Order", "Region", "Units", "Price"], ...SALES].map((each) => row(each)) }),
    ),
    isRight(answer) {
      const xml = textOf(home, "orders.fods");
      const sum = (region: string) => SALES.reduce((all, each) => all + (each[1] === region ? each[2] : 0), 0);
      const summary = rowsIn(xml)
        .slice(0, 5)
        .map(({ cells }) => cells.slice(4));
      const style =
        /style-name="(\w+)"[^>]*>\s*<text:p>Units<\/text:p>\s*<\/table:table-cell>\s*<\/table:table-row>/.exec(
          xml,
        )?.[1];
      return (
        String(summary.toSorted()) ===
          String([["Region", "Units"], ...REGIONS.map((each) => [each, sum(each)])].toSorted()) &&
        xml.includes("SUMIF") &&
        new RegExp(`style:name="${style}"[^>]*>\\s*<style:text-properties[^>]*bold`).test(xml) &&
        answer.includes(`"${SALES[253]?.[2]}"`)
      );
    },
  }),
  script: async (call) => {
    const lines = REGIONS.map((region, at) => `${region}\t=SUMIF(B2:B300;G${at + 2};C2:C300)`);
    return steps(
      call,
      until("cell A1"),
      type(["Region\tUnits", ...lines].join("\n"), "G1"),
      press("Ctrl+B", "G1:H1"),
      press("Ctrl+S"),
      { tool: "read", target: "A255:D255" },
    );
  },
};

export const audit: Job = {
  name: "audit",
  wording:
    "In ledger.fods every total in column D should be the sum of A to C. One formula is wrong, and one total is a typed number. Mend both, and save.",
  setUp(home) {
    const total = (line: number) =>
      line === 71 ? 12 : formula(`=SUM([.A${line}:.${line === 58 ? "B" : "C"}${line}])`);
    const rows = Array.from({ length: 80 }, (_, at) => row([at, at + 1, at + 2, total(at + 1)]));
    return {
      launch: office(home, "ledger.fods", flatOds({ name: "ledger", rows })),
      isRight: () => rows.every((_, at) => textOf(home, "ledger.fods").includes(`=SUM([.A${at + 1}:.C${at + 1}])`)),
    };
  },
  script: async (call) => {
    const formulas = await steps(call, until("cell A1"), { tool: "read", target: "D1:D80", cells: "formulas" });
    const right = (line: string) => `=SUM(A${line}:C${line})`;
    const wrong = [...formulas.matchAll(/^(\d+) \["(.*)"\]$/gm)].filter(([, line = "", text]) => text !== right(line));
    return steps(call, ...wrong.map(([, line = ""]) => enter(right(line), `D${line}`)), press("Ctrl+S"));
  },
};

export const revise: Job = {
  name: "revise",
  wording:
    'In report.fodt, change "Section 9.4:" to "Appendix:", add " (draft)" to the heading of chapter 12, and make "Section 2.2:" a Heading 2. Save it, and say how many chapters it has.',
  setUp: (home) => ({
    launch: office(home, "report.fodt", report(14)),
    isRight(answer) {
      const body = (xml: string) =>
        withoutTags(xml.slice(xml.indexOf("<text:h ")))
          .replace(/\s+/g, " ")
          .trim();
      const xml = textOf(home, "report.fodt");
      return (
        body(xml) === body(report(14)).replace("Section 9.4:", "Appendix:").replace("Chapter 12", "$& (draft)") &&
        /outline-level="2">Section 2\.2:/.test(xml) &&
        answer.includes('# "Chapter 14"')
      );
    },
  }),
  script: async (call) => {
    const outline = await steps(call, until("heading"), { tool: "read", target: "document", max_chars: 100 });
    await steps(
      call,
      act("select_text", "document", "Section 9.4:"),
      type("Appendix:"),
      act("caret_after", "document", "Chapter 12"),
      type(" (draft)"),
      act("caret_after", "document", "Section 2.2:"),
      menu("Styles > Heading 2"),
      press("Ctrl+S"),
    );
    return outline;
  },
};

export const publish: Job = {
  name: "publish",
  wording: 'In report.fodt, replace every "survey" with "census", and export it as census.pdf.',
  setUp: (home) => ({
    launch: office(home, "report.fodt", report(3)),
    isRight() {
      const text = execFileSync("pdftotext", [join(home, "census.pdf"), "-"], { encoding: "utf8", stdio: "pipe" });
      return text.match(/census/g)?.length === 3 * 11 * 4 && !text.includes("survey");
    },
  }),
  script: async (call, { home }) => {
    await steps(call, until("heading"), menu("Edit > Find and Replace"), until('button "Replace All"'));
    await steps(
      call,
      type("survey", 'combobox "Find:" > textbox'),
      type("census", 'combobox "Replace:" > textbox'),
      click('button "Replace All"'),
    );
    return steps(
      call,
      click('button "Close"'),
      menu("File > Export As > Export Directly as PDF"),
      act("choose_file", undefined, join(home, "census.pdf")),
    );
  },
};

const SLIDES = [
  ["Welcome", "Who we are"],
  ["Last year", "Sales rose", "Costs fell"],
  ["Internal notes", "Do not show"],
  ["Next year", "Open in Oslo", "Hire two people"],
  ["Thanks", "Questions"],
];

export const slides: Job = {
  name: "slides",
  wording:
    "In talk.fodp, the new office is in Bergen and not in Oslo. Mend that, delete the slide with the internal notes, and save.",
  setUp: (home) => ({
    launch: office(home, "talk.fodp", talk(SLIDES)),
    isRight() {
      const lines = withoutTags(textOf(home, "talk.fodp").split("<office:body>")[1] ?? "").split("\n");
      const wanted = String(SLIDES.toSpliced(2, 1)).replace("Oslo", "Bergen");
      return String(lines.map((line) => line.trim()).filter(Boolean)) === wanted;
    },
  }),
  script: async (call) => {
    const text = await steps(call, until("Slides View"), { tool: "read", target: "document talk" });
    const before = JSON.parse(/^".*"$/m.exec(text)?.[0] ?? '""').indexOf("Internal notes");
    const slide = new RegExp(`\\b${before} page (\\d+)`).exec(text)?.[1];
    return steps(
      call,
      act("select_text", "document talk", "Oslo"),
      type("Bergen"),
      press("Escape Escape"),
      click(`group "Slide ${slide}"`),
      menu("Slide > Delete Slide"),
      press("Ctrl+S"),
    );
  },
};

export const lookUp: Job = {
  name: "look-up",
  wording: "Find the access code in manual.pdf, say on which page it stands, and save a copy as copy.pdf.",
  setUp(home) {
    const { command, args } = office(
      home,
      "manual.fodt",
      report(12).replace("Section 10.6:", "$& The access code is KX-4471."),
    );
    execFileSync(command, ["--headless", "--convert-to", "pdf", ...args], {
      cwd: home,
      env: { ...process.env, HOME: home },
      stdio: "ignore",
    });
    const pages = execFileSync("pdftotext", [join(home, "manual.pdf"), "-"], { encoding: "utf8" }).split("\f");
    return {
      launch: { command: "evince", args: ["manual.pdf"] },
      isRight: (answer) =>
        answer.includes("KX-4471") &&
        answer.includes(`(page ${pages.findIndex((page) => page.includes("KX-4471")) + 1})`) &&
        readFileSync(join(home, "copy.pdf")).equals(readFileSync(join(home, "manual.pdf"))),
    };
  },
  script: async (call, { home }) => {
    await call("wait_for", { text: "access code" });
    const found = await call("map", { query: "access code" });
    await steps(call, press("Ctrl+S"), act("choose_file", undefined, join(home, "copy.pdf")));
    return found;
  },
};
