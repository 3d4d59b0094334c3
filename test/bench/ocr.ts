/**
 * OCR's word errors on real windows, against their own accessibility text.
 *
 * The windows are four GTK programs in Adwaita light and dark, and the fixture in each toolkit, at the default font
 * size. Each word of a label, button, tab, item or cell in view must be read exactly, case included, within that
 * element's rectangle. Names that are not drawn, as of icons, don't count, and nor does stray text.
 *
 * The times are those of one call to a daemon that has no OCR helper yet, and of one more.
 */
import { setTimeout as delay } from "node:timers/promises";
import { UNDRAWN, wordAccuracy } from "../support/accuracy.js";
import { startFixture, TOOLKITS } from "../support/fixture.js";
import { type Group, timed, under } from "./rig/rows.js";
import { withDesktop, withOurs } from "./rig/scene.js";

const PROGRAMS = ["gtk3-widget-factory", "gtk3-demo", "galculator", "mousepad"];
/** For a window's first paint and its fade-in. */
const PAINT_MS = 1500;

const group: Group = () =>
  withDesktop((desktop) =>
    withOurs(desktop, async ({ product, call }) => {
      const client = await product.connect();
      const times: { first: number; again: number }[] = [];
      const measure = async (window: string, stop: () => unknown) => {
        await call("wait_for", { window, target: window === "mousepad" ? "textbox" : "button", timeout_s: 55 });
        await delay(PAINT_MS);
        const read = () => timed(() => call("ocr", { window }));
        if (times.length === 0) times.push({ first: await read(), again: await read() });
        const accuracy = await wordAccuracy(client, window, UNDRAWN);
        console.error(`${window}: ${accuracy.total} words; missed: ${accuracy.missed.join(" ") || "none"}`);
        await stop();
        await call("wait_for", { window, state: "absent" });
        return accuracy;
      };
      const scenes = { "light theme": [], "dark theme": [], "four toolkits": [] };
      for (const [scene, GTK_THEME] of Object.entries({ "light theme": "Adwaita", "dark theme": "Adwaita:dark" })) {
        for (const program of PROGRAMS) {
          const child = desktop.spawn(program, [], { env: { GTK_THEME } });
          scenes[scene].push(await measure(program, () => child.kill()));
        }
      }
      for (const toolkit of TOOLKITS) {
        const title = `Fixture ${toolkit}`;
        scenes["four toolkits"].push(await measure(title, (await startFixture(desktop, toolkit, { title })).stop));
      }
      const errors = Object.entries(scenes).map(([scene, windows]) => {
        const words = windows.reduce((sum, { total }) => sum + total, 0);
        if (words < 40) throw new Error(`The ${scene} gave only ${words} words.`);
        const ours = (100 * windows.flatMap(({ missed }) => missed).length) / words;
        return { name: `OCR word errors, ${scene} (${words} words)`, unit: "%", ours, target: under(5) };
      });
      return [
        ...errors,
        { name: "OCR of the widget factory, helper's start included", unit: "ms", ours: times[0].first },
        { name: "… again, unchanged", unit: "ms", ours: times[0].again, minor: true },
      ];
    }),
  );

export default group;
