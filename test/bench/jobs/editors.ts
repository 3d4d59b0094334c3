/** One job in the text editors of three toolkits. */
import { click, menu, steps } from "../tasks/task.js";
import { act, type Job, press, textOf, type, until, write } from "./job.js";

const SETTINGS = Array.from({ length: 400 }, (_, at) => `server-${at + 1} = old.example.org:${8000 + at}\n`).join("");

function inEditor(command: string, args: string[], script: Job["script"]): Job {
  return {
    name: `settings in ${command}`,
    wording:
      'In servers.conf, replace every "old.example" with "new.example", change the port 8311 to 9000, and save it as new.conf. The old file stays as it is.',
    setUp: (home) => ({
      launch: { command, args: [...args, write(home, "servers.conf", SETTINGS)] },
      isRight: () =>
        textOf(home, "new.conf") === SETTINGS.replaceAll("old.", "new.").replace("8311", "9000") &&
        textOf(home, "servers.conf") === SETTINGS,
    }),
    script,
  };
}

const saveAs = (home: string) => act("choose_file", undefined, `${home}/new.conf`);

export const inGtk4 = inEditor("gnome-text-editor", ["--standalone"], async (call, { home }) => {
  await steps(call, until("textbox SourceView"), press("Ctrl+H"));
  await steps(
    call,
    type("old.example", "textbox Search"),
    type("new.example", "textbox Replace"),
    until('button "Replace All"', { state: "enabled" }),
    click('button "Replace All"'),
  );
  return steps(
    call,
    act("select_text", "textbox SourceView", "8311"),
    type("9000"),
    press("Ctrl+Shift+S"),
    saveAs(home),
  );
});

export const inQt = inEditor("featherpad", ["--standalone"], async (call, { home }) => {
  await steps(call, menu("Search > Replace"));
  await steps(
    call,
    type("old.example", "textbox To be replaced"),
    type("new.example", "textbox Replacing text"),
    click("button Replace all"),
  );
  return steps(call, act("select_text", "textbox #1", "8311"), type("9000"), menu("File > Save As"), saveAs(home));
});

export const inSwing = inEditor("jedit", ["-noserver", "-settings=jedit"], async (call, { home }) => {
  const replace = (old: string, text: string) => [
    type(old, "textbox Search for", { clear: true }),
    type(text, "textbox Replace with", { clear: true }),
    click('button "Replace All"'),
  ];
  await steps(
    call,
    until("tree", { window: "jEdit Help" }),
    { ...menu("Search > Find..."), window: "servers.conf" },
    until("textbox Search for"),
  );
  await steps(call, ...replace("old.example", "new.example"), ...replace("8311", "9000"), click('button "Close"'));
  return steps(call, menu("File > Save As"), saveAs(home));
});
