import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { click, itemOf, menu, newFolder, refIn, soon, start, steps, type Task } from "./task.js";

/** Rename a file in Thunar, and drag it into a folder. It begins in the icon view, whose files are in no tree. */
export const files: Task = {
  name: "file manager",
  async open({ desktop, press, until }) {
    const folder = join(newFolder(desktop), "Papers");
    mkdirSync(join(folder, "Archive"), { recursive: true });
    for (const name of ["budget.csv", "notes.txt"]) writeFileSync(join(folder, name), name);
    start(desktop, "thunar", [folder]);
    await until({ window: "Papers", state: "focused" });
    return {
      async prepare(number) {
        const [draft, report] = [`draft ${number}.txt`, `report ${number}.txt`];
        writeFileSync(join(folder, draft), draft);
        await press("Escape", "ctrl+1");
        await until({ window: "Papers", target: "Icon view" });
        const rename = { tool: "type", text: report, clear: true, submit: true };
        return {
          inputs: { draft, report },
          byHand: {
            window: "Papers",
            async play(person) {
              await person.press("ctrl+2");
              await person.click(`cell "${draft}"`);
              await person.press("F2");
              await person.see({ window: "Rename", target: "textbox" });
              await person.press("ctrl+a");
              await person.type(report);
              await person.press("Return");
              await person.see({ window: "Papers", target: `cell "${report}"` });
              await person.drag(`cell "${report}"`, 'cell "Archive"');
            },
          },
          knowing: (call) =>
            steps(
              call,
              menu("View > List View"),
              click(draft),
              menu("Edit > Rename"),
              { ...rename, expect: `cell "${report}"` },
              {
                tool: "drag",
                target: report,
                to_target: "Archive",
              },
            ),
          async newcomer(call) {
            const map = await call("map");
            const listed = await call("click", { target: await itemOf(call, map, "View", /^menuitem "List View/) });
            const item = await itemOf(call, map, "Edit", /^menuitem "Rename/, click(refIn(listed, `cell "${draft}"`)));
            const asked = await call("click", { target: item });
            await call("type", { target: refIn(asked, "textbox"), text: report, clear: true, submit: true });
            return call("drag", { target: report, to_target: refIn(listed, 'cell "Archive"') });
          },
          isRight: () =>
            soon(
              () => readFileSync(join(folder, "Archive", report), "utf8") === draft && readdirSync(folder).length === 3,
            ),
          async end() {
            for (const name of [draft, report]) rmSync(join(folder, name), { force: true });
          },
        };
      },
    };
  },
};
