/** Tasks in Mousepad, which starts afresh for each run, with no settings. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { click, itemOf, menu, newFolder, refIn, soon, start, steps, type Task, type Trial } from "./task.js";

const GREETING = "Hello — สวัสดี 你好 🙂";
/** For a character that the layout lacks, xdotool changes the keymap for a moment, and a busy program then reads another. */
const BY_HAND = "Hello, Ada";

const choose = (value: string) => ({ tool: "act", action: "choose_file", value });
const holds = (path: string, text: string) => soon(() => readFileSync(path, "utf8") === text);

function inMousepad(name: string, trialOf: (folder: string, pid: number, run: number) => Trial): Task {
  return {
    name,
    open: async ({ desktop, until }) => ({
      async prepare(run) {
        const folder = newFolder(desktop);
        const { pid, stop } = start(desktop, "mousepad", ["--disable-server"], {
          XDG_CONFIG_HOME: join(folder, ".config"),
        });
        await until({ window: "Mousepad", target: "textbox", state: "focused" });
        return {
          ...trialOf(folder, pid, run),
          end: () => stop().then(() => until({ window: "Mousepad", state: "absent" })),
        };
      },
    }),
  };
}

/** Write a line in four scripts, and save it under a new name. */
export const editor: Task = {
  peers: ["xa11y"],
  ...inMousepad("editor", (folder, pid) => {
    const path = join(folder, "a.txt");
    return {
      inputs: { path, line: GREETING },
      byHand: {
        window: "mousepad",
        inputs: { line: BY_HAND },
        async play(person) {
          await person.type(BY_HAND);
          await person.click('menuitem "File"');
          await person.click('menuitem "Save As"');
          await person.see({ window: "Save As", target: "textbox" });
          await person.press("ctrl+a");
          await person.type(path);
          await person.click('button "Save"', { window: "Save As" });
        },
      },
      knowing: (call) => steps(call, { tool: "type", text: GREETING }, menu("File > Save As"), choose(path)),
      async newcomer(call) {
        const map = await call("map");
        const typing = { tool: "type", target: refIn(map, "textbox"), text: GREETING };
        return steps(call, click(await itemOf(call, map, "File", /^menuitem "Save As/, typing)), choose(path));
      },
      async xa11y(call) {
        await call("action", { pid, action: "set-value", selector: "text_area", value: GREETING });
        await call("key", { key: "s", held: ["Ctrl"] });
        await call("action", { pid, action: "set-value", selector: 'dialog text_field[focused="true"]', value: path });
        await call("action", { pid, action: "press", selector: 'dialog button[name="Save"]' });
        return call("windows", { pid });
      },
      isRight: () => holds(path, GREETING),
    };
  }),
};

/** Open a letter, replace a phrase in it, and save it. */
export const letter = inMousepad("letter", (folder) => {
  const path = join(folder, "letter to Zoë.txt");
  const textWith = (day: string) => `Dear Zoë,\n\nwe meet ${day}, at noon.\n\nYours, Ada\n`;
  writeFileSync(path, textWith("on Monday"));
  const replace = (target: string) => [
    { tool: "act", action: "select_text", target, value: "on Monday" },
    { tool: "type", text: "next Friday" },
  ];
  return {
    inputs: { path },
    knowing: (call) => steps(call, menu("File > Open"), choose(path), ...replace("textbox"), menu("File > Save")),
    async newcomer(call) {
      const map = await call("map");
      const opened = await steps(call, click(await itemOf(call, map, "File", /^menuitem "Open\W+$/)), choose(path));
      const field = refIn(opened, /^textbox ="Dear/);
      return call("click", { target: await itemOf(call, map, "File", /^menuitem "Save\s*"/, ...replace(field)) });
    },
    isRight: () => holds(path, textWith("next Friday")),
  };
});

/** In the preferences, switch line numbers on, and on another tab set the width of a tab. */
export const settings = inMousepad("settings", (folder, _pid, run) => {
  const width = 9 + run;
  const check = (target: string) => ({ tool: "act", action: "check", target });
  const set = (target: string) => ({ action: "set_value", target, value: `${width}` });
  const saved = () => readFileSync(join(folder, ".config", "glib-2.0", "settings", "keyfile"), "utf8").split("\n");
  return {
    inputs: { width: `${width}` },
    byHand: {
      window: "mousepad",
      async play(person) {
        await person.click('menuitem "Edit"');
        await person.click('menuitem "Preferences"');
        for (const target of ["checkbox Show line numbers", 'tab "Editor"', "spinbutton"])
          await person.click(target, { window: "Preferences" });
        await person.press("ctrl+a");
        await person.type(`${width}`);
        await person.press("Tab");
      },
    },
    knowing: (call) =>
      steps(call, menu("Edit > Preferences"), check("Show line numbers"), click('tab "Editor"'), {
        tool: "act",
        ...set("spinbutton"),
      }),
    async newcomer(call) {
      const shown = await call("click", {
        target: await itemOf(call, await call("map"), "Edit", /^menuitem "Preferences/),
      });
      const tab = await steps(
        call,
        check(refIn(shown, /^checkbox .*line numbers/)),
        click(refIn(shown, 'tab "Editor"')),
      );
      return call("act", set(refIn(tab, "spinbutton")));
    },
    isRight: () =>
      soon(() =>
        ["show-line-numbers=true", `tab-width=${width}`].every((line) =>
          saved().some((each) => each.replace("uint32 ", "") === line),
        ),
      ),
  };
});
