/** From what `launch` was given to what Windows is asked to run. */
import { win32 } from "node:path";
import { quote } from "../../../streams/text.js";
import { profileArgs } from "../../browser-profile.js";
import { type MenuEntry, refuseLaunch, requireOpenable, schemeOf } from "../../launch-target.js";
import type { Likeness, Program } from "../../program.js";
import { pathOf } from "../../session/environment.js";
import { quoteArgument } from "../quote-argument.js";

/** Extensions are tried in this order. */
const EXTENSIONS = [".com", ".exe", ".bat", ".cmd", ".lnk"];
const hasExtension = (file: string): boolean => EXTENSIONS.includes(win32.extname(file).toLowerCase());
/** cmd.exe reads a batch file's arguments, and a shortcut may lead to a batch file. */
const READ_BY_CMD = /\.(bat|cmd|lnk)$/i;
/** With this flag they build a page's tree from the start. Else it is woken later, and sometimes only in part. */
const CHROMIUM = /(^|\\)(chrome|chromium|msedge|brave|vivaldi|opera)\.exe$/i;
const CHROMIUM_FLAG = "--force-renderer-accessibility";
/** It passes its request to the running shell, and then ends with 1 or lingers, whatever came of that. */
const EXPLORER = /(^|\\)explorer\.exe$/i;
/** Windows names no executable for these schemes. */
const APPS_BY_SCHEME = new Map([
  ["ms-settings", "SystemSettings"],
  ["shell", "explorer"],
]);
/** Java's launcher, and the JDK's console, which passes on what follows `-J`. */
const JAVA = /\\(javaw?|jconsole)\.exe$/i;
const JAVA_FLAG = "-Djavax.accessibility.assistive_technologies=com.sun.java.accessibility.AccessBridge";
/** Where a runtime has its end of the Access Bridge, from the launcher's folder. Java 8's differs. */
const JAVA_BRIDGES = ["", "..\\jre\\bin\\"].flatMap((folder) =>
  ["", "-64", "-32"].map((bits) => `${folder}javaaccessbridge${bits}.dll`),
);

export interface Command {
  file: string;
  parameters: string;
  like: Likeness;
  /** It is started as a double click would, so a console program gets its window. */
  asClicked?: true;
  /** The scheme or extension by which Windows picks its program. */
  type?: string;
  /** Neither its end nor its exit code says anything. */
  handsOver?: true;
}

export type KindOf = (path: string) => "file" | "folder" | undefined;

/** The flags that switch a program's accessibility on. A Java that lacks the bridge would fail to open a window with it. */
function flagsFor(file: string, kindOf: KindOf): string[] {
  if (CHROMIUM.test(file)) return [CHROMIUM_FLAG];
  const launcher = JAVA.exec(file)?.[1];
  if (!launcher || !JAVA_BRIDGES.some((bridge) => kindOf(win32.resolve(file, "..", bridge)) === "file")) return [];
  return [/^java/i.test(launcher) ? JAVA_FLAG : `-J${JAVA_FLAG}`];
}

function running(file: string, { args: given, profiles }: Program, kindOf: KindOf): Command {
  const args = [...flagsFor(file, kindOf), ...profileArgs(file, given, profiles), ...given];
  if ([file, ...args].some((text) => text.includes("\0")))
    refuseLaunch("A command can't hold a NUL character. Remove it.");
  const known = {
    file,
    like: { app: win32.parse(file).name },
    ...(EXPLORER.test(file) && { handsOver: true as const }),
  };
  if (!READ_BY_CMD.test(file)) return { ...known, parameters: args.map((text) => quoteArgument(text)).join(" ") };
  const unsafe = args.find((text) => /["%\r\n]/.test(text));
  if (unsafe !== undefined) {
    refuseLaunch(
      `A batch file or shortcut can't be given ${quote(unsafe, 60)}: cmd.exe would act on its quotes, percent signs ` +
        "or line breaks. Launch the .exe itself.",
    );
  }
  return { ...known, parameters: args.map((text) => quoteArgument(text, /[\s&|<>^(),;=]/)).join(" ") };
}

function openingAddress(program: Program, scheme: string): Command {
  requireOpenable(program);
  // Windows puts the address into its program's command line as it is, where these would begin another argument.
  const file = program.command.replace(scheme === "shell" ? /"/g : /["\s]/g, encodeURIComponent);
  return { file, parameters: "", like: { app: APPS_BY_SCHEME.get(scheme) }, asClicked: true, type: scheme };
}

function openingPath(program: Program, file: string, kind: "file" | "folder"): Command {
  requireOpenable(program);
  const { name, base, ext } = win32.parse(file);
  const known = { file, parameters: "", asClicked: true as const };
  if (kind === "folder") return { ...known, like: { app: "explorer", document: base || undefined }, handsOver: true };
  return { ...known, like: { document: name }, type: ext || undefined };
}

export function toCommand(program: Program, kindOf: KindOf): Command {
  const { command, cwd, env, path: more } = program;
  const scheme = schemeOf(command);
  if (scheme) return openingAddress(program, scheme);
  const isPath = /[\\/:]|^\.\.?$/.test(command);
  const path = [pathOf(env), more].join(";");
  const folders = isPath ? [cwd] : path.replaceAll('"', "").split(";").filter(Boolean);
  const names = hasExtension(command) ? [command] : EXTENSIONS.map((extension) => command + extension);
  const files = folders.flatMap((folder) => names.map((name) => win32.resolve(cwd, folder, name)));
  const found = files.find((file) => kindOf(file) === "file");
  if (found) return running(found, program, kindOf);
  const document = win32.resolve(cwd, command);
  const kind = hasExtension(command) ? undefined : kindOf(document);
  // A bare word is a program's name, even where the working folder has something of that name.
  if (kind && (isPath || (kind === "file" && command.includes(".")))) return openingPath(program, document, kind);
  // Windows goes on to the App Paths of the registry, where browsers and Office are.
  const name = hasExtension(command) ? command : `${command}.exe`;
  return running(isPath ? win32.resolve(cwd, name) : name, program, kindOf);
}

export function menuCommand(program: Program, { file, names }: MenuEntry, kindOf: KindOf): Command {
  const { command, args, opens } = program;
  const known = { like: { name: names[0] }, asClicked: true as const };
  if (!schemeOf(file)) return { ...running(file, program, kindOf), ...known };
  if (!opens) refuseLaunch(`Windows would start ${quote(command)} on the person's desktop. Pass the path of its .exe.`);
  if (args.length > 0)
    refuseLaunch(`By its name in Start, ${quote(command)} takes no args. Leave them out, or pass its .exe.`);
  return { file, parameters: "", ...known };
}
