import { describe, expect, it } from "vitest";
import { menuCommand, toCommand } from "../../../adapters/win32/launch/command.js";

const FILES = [
  String.raw`C:\Work\local.exe`,
  String.raw`C:\Work\notes.txt`,
  String.raw`C:\Program Files\Code\bin\code`,
  String.raw`C:\Program Files\Code\bin\code.cmd`,
  String.raw`C:\Tools\code.exe`,
  String.raw`C:\Tools\python3.12.exe`,
  ...["java.exe", "jconsole.exe", "javac.exe", "javaaccessbridge.dll"].map((file) => `C:\\jdk\\bin\\${file}`),
  String.raw`C:\jdk8\jre\bin\javaaccessbridge-64.dll`,
];
const env = { Path: String.raw`;"C:\Program Files\Code\bin";C:\Tools` };
const FOLDERS = [String.raw`C:\Work\winword`];
const kindOf = (path: string) => (FILES.includes(path) ? "file" : FOLDERS.includes(path) ? "folder" : undefined);
const program = (command: string, args: string[] = [], opens = true) => ({
  command,
  args,
  cwd: String.raw`C:\Work`,
  env,
  opens,
});
const command = (name: string, ...args: string[]) => toCommand(program(name, args), kindOf);

describe("the file", () => {
  it.each([
    ["code", String.raw`C:\Program Files\Code\bin\code.cmd`],
    ["code.exe", String.raw`C:\Tools\code.exe`],
    ["python3.12", String.raw`C:\Tools\python3.12.exe`],
    ["./local", String.raw`C:\Work\local.exe`],
    ["C:/Tools/code", String.raw`C:\Tools\code.exe`],
    ["winword", "winword.exe"],
    ["notes.txt", String.raw`C:\Work\notes.txt`],
    ["./winword", String.raw`C:\Work\winword`],
    ["ms-settings:display", "ms-settings:display"],
    ["shell:Common Startup", "shell:Common Startup"],
    ['https://example.org/a b" --flag', "https://example.org/a%20b%22%20--flag"],
    ["Myst: Exile", String.raw`C:\Work\Myst: Exile.exe`],
  ])("of %s is %s", (name, file) => expect(command(name).file).toBe(file));

  it.each(["notes.txt", "ms-settings:"])("%s takes no arguments, and is opened only where that is allowed", (name) => {
    expect(() => command(name, "x")).toThrow("takes no args");
    expect(() => toCommand(program(name, [], false), kindOf)).toThrow("is not a program");
  });
});

it("expects nothing of the Explorer's own process, and knows the program of Settings", () => {
  expect([command("explorer").handsOver, command("code").handsOver]).toEqual([true, undefined]);
  expect(command("ms-settings:").like).toEqual({ app: "SystemSettings" });
});

it("starts a Store program by its id, without arguments, and never from an isolated desktop", () => {
  const entry = { names: ["计算器"], file: String.raw`shell:AppsFolder\Microsoft.WindowsCalculator_8wekyb3d8bbwe!App` };
  expect(menuCommand(program("计算器"), entry, kindOf)).toMatchObject({ file: entry.file, like: { name: "计算器" } });
  expect(() => menuCommand(program("计算器", ["x"]), entry, kindOf)).toThrow("takes no args");
  expect(() => menuCommand(program("计算器", [], false), entry, kindOf)).toThrow("the person's desktop");
});

it("asks Chromium's browsers for their whole tree, and no other program", () => {
  expect(command("msedge", "--", "page.html").parameters).toBe("--force-renderer-accessibility -- page.html");
  expect(command("notchrome", "page.html").parameters).toBe("page.html");
});

it("gives a browser on an isolated desktop a profile of its own, unless it is given one", () => {
  const isolated = (name: string, ...args: string[]) => ({ ...program(name, args, false), profiles: "own" });
  const parameters = (name: string, ...args: string[]) => toCommand(isolated(name, ...args), kindOf).parameters;
  expect(parameters("msedge", "page.html")).toMatch(/ --user-data-dir=own.msedge .* page\.html$/);
  expect(parameters("firefox", "page.html")).toMatch(/^--profile own.firefox page\.html$/);
  const shortcut = { names: ["Google Chrome"], file: String.raw`C:\Start\Google Chrome.lnk` };
  expect(menuCommand(isolated("Google Chrome"), shortcut, kindOf).parameters).toMatch(/dir=own.google-chrome/);
  expect(parameters("chrome", "--user-data-dir=mine")).toBe("--force-renderer-accessibility --user-data-dir=mine");
  expect([parameters("firefox", "-P", "work"), parameters("notchrome")]).toEqual(["-P work", ""]);
});

it("switches Java's bridge on only where the runtime has one", () => {
  const flag = "-Djavax.accessibility.assistive_technologies=com.sun.java.accessibility.AccessBridge";
  expect(command("C:/jdk/bin/java", "-jar", "a.jar").parameters).toBe(`${flag} -jar a.jar`);
  expect(command("C:/jdk8/bin/javaw").parameters).toBe(flag);
  expect(command("C:/jdk/bin/jconsole").parameters).toBe(`-J${flag}`);
  for (const name of ["C:/jdk/bin/javac", "C:/slim/bin/java"]) expect(command(name).parameters).toBe("");
});

it("leaves switches as they are for a program, and quotes cmd.exe's operators for a batch file", () => {
  expect(command("explorer", "/select,a&b").parameters).toBe("/select,a&b");
  expect(command("code", "a&b", "x=1", "plain").parameters).toBe('"a&b" "x=1" plain');
});

it.each(['a" & calc', "%PATH%", "a\nb", "a\0b"])("gives no batch file %j", (text) => {
  expect(() => command("code", text)).toThrow(expect.objectContaining({ code: "invalid", delivered: "no" }));
});
