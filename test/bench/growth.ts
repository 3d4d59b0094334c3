/**
 * Ten times the usual size must cost no more than ten times the time and the memory, under a cap on memory.
 *
 * Each figure is the median of 3 new daemons' first answers, with 512 MiB for each process. A daemon queries a page's
 * last button, searches a text in Mousepad, maps a page of nested groups, or maps each window of a GTK 3 program. Past
 * 4 million characters and 400 levels the answer must name the limit.
 */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { PrivateDesktop } from "../../adapters/private-desktop/index.js";
import { openInChromium } from "../support/fixture.js";
import { CAPPED } from "../support/product.js";
import { servePage } from "./rig/pages.js";
import { pssMegabytes } from "./rig/processes.js";
import { type Group, median, type Row, repeat, timed, within } from "./rig/rows.js";
import { type Ours, pageOf, withDesktop, withOurs } from "./rig/scene.js";
import { start } from "./tasks/task.js";

const WINDOWS = `import sys, gi
gi.require_version("Gtk", "3.0")
from gi.repository import Gtk
for number in range(int(sys.argv[1])):
    window, box = Gtk.Window(title=f"Note {number + 1}."), Gtk.CheckButton(label="Done")
    window.add(box)
    window.show_all()
Gtk.main()`;

interface Dimension {
  name: string;
  usual: number;
  /** Starts the program, and gives what shows that it is ready. */
  open(desktop: PrivateDesktop, size: number): Promise<Record<string, unknown>>;
  /** Gives the answers. They must have all that was asked for, or name the limit. */
  work(call: Ours["call"], size: number): Promise<string>;
  says(size: number): RegExp;
}

const DIMENSIONS: Dimension[] = [
  {
    name: "20,000 controls against 2,000",
    usual: 2000,
    open: (desktop, size) => pageOf(size, 100)(desktop).then(() => ({ target: `Button ${size / 100 - 1}.99` })),
    work: (call, size) => call("map", { query: `Button ${size / 100 - 1}.99`, include_offscreen: true }),
    says: (size) => new RegExp(`button "Button ${size / 100 - 1}\\.99"`),
  },
  {
    name: "10 MB of text against 1",
    usual: 1e6,
    async open(desktop, size) {
      const file = join(desktop.dir, "long.txt");
      writeFileSync(file, `${`${"word ".repeat(19)}line\n`.repeat(size / 100)}The end`);
      start(desktop, "mousepad", ["--disable-server", file]);
      return { window: "long.txt", target: "textbox", quiet_s: 2 };
    },
    work: (call) => call("map").then(() => call("wait_for", { text: "The end", timeout_s: 0 })),
    says: (size) => (size > 4e6 ? /^not matched.*4,?000,?000/s : /The end/),
  },
  {
    name: "500 levels against 50",
    usual: 50,
    async open(desktop, size) {
      const levels = Array.from({ length: size }, (_, at) => `<div role=group aria-label="Level ${at + 1}">`);
      openInChromium(desktop, (await servePage(`<title>Deep</title>${levels.join("")}<button>Bottom`)).url);
      return { window: "Deep", target: 'group "Level 50"' };
    },
    work: (call) => call("map", { limit: 20_000 }),
    says: (size) => (size > 400 ? /deeper than 400 levels/ : /button "Bottom"/),
  },
  {
    name: "100 windows against 10",
    usual: 10,
    async open(desktop, size) {
      start(desktop, "/usr/bin/python3", ["-c", WINDOWS, `${size}`]);
      return { window: `Note ${size}.`, target: "checkbox" };
    },
    async work(call, size) {
      await call("windows");
      return (await repeat(size, (at) => call("map", { window: `Note ${at + 1}.` }))).join("\n");
    },
    says: (size) => new RegExp(`(checkbox "Done"[^]*?){${size}}`),
  },
];

function measure({ name, open, work, says }: Dimension, size: number, count: number) {
  return withDesktop(async (desktop) => {
    const ready = await open(desktop, size);
    await withOurs(desktop, ({ call }) => call("wait_for", { ...ready, timeout_s: 55 }));
    const sample = async ({ call, pids }: Ours) => {
      const before = pssMegabytes(pids);
      let answer = "";
      const ms = await timed(async () => {
        answer = await work(call, size);
      });
      if (!says(size).test(answer)) throw new Error(`${name}, at ${size}: ${answer.slice(-500)}`);
      return { ms, mb: pssMegabytes(pids) - before };
    };
    const samples = await repeat(count, () => withOurs(desktop, sample, CAPPED));
    return { ms: median(samples.map(({ ms }) => ms)), mb: median(samples.map(({ mb }) => mb)) };
  });
}

const group: Group = async ({ quick }) => {
  const rows: Row[] = [];
  for (const dimension of DIMENSIONS) {
    const [usual, large] = await repeat(2, (at) => measure(dimension, dimension.usual * 10 ** at, quick ? 1 : 3));
    rows.push(
      { name: `Growth: ${dimension.name}`, unit: "ms", ours: large.ms, baseline: usual.ms, target: within(10) },
      { name: "… the memory that it adds", unit: "MB", ours: large.mb, baseline: usual.mb, target: within(10) },
    );
  }
  return rows;
};

export default group;
