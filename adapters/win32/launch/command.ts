/** From a program's name and arguments to what Windows is asked to run. */
import { win32 } from "node:path";
import { DeskError } from "../../../streams/errors.js";
import { quote } from "../../../streams/text.js";
import type { Program } from "../../program.js";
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

export interface Command {
  file: string;
  parameters: string;
}

function refuse(message: string): never {
  throw new DeskError("invalid", message, { delivered: "no" });
}

function findFile({ command, cwd, env, path: more }: Program, isFile: (path: string) => boolean): string {
  const isPath = /[\\/:]/.test(command);
  const path = [pathOf(env), more].join(";");
  const folders = isPath ? [cwd] : path.replaceAll('"', "").split(";").filter(Boolean);
  const names = hasExtension(command) ? [command] : EXTENSIONS.map((extension) => command + extension);
  const found = folders.flatMap((folder) => names.map((name) => win32.resolve(cwd, folder, name))).find(isFile);
  if (found) return found;
  if (!hasExtension(command) && isFile(win32.resolve(cwd, command))) {
    refuse(`${quote(command)} is not a program. Pass the program that opens it as command, and the file in args.`);
  }
  // Windows goes on to the App Paths of the registry, where browsers and Office are.
  const name = hasExtension(command) ? command : `${command}.exe`;
  return isPath ? win32.resolve(cwd, name) : name;
}

export function toCommand(program: Program, isFile: (path: string) => boolean): Command {
  const file = findFile(program, isFile);
  const args = CHROMIUM.test(file) ? [CHROMIUM_FLAG, ...program.args] : program.args;
  if ([file, ...args].some((text) => text.includes("\0"))) refuse("A command can't hold a NUL character. Remove it.");
  if (!READ_BY_CMD.test(file)) return { file, parameters: args.map((text) => quoteArgument(text)).join(" ") };
  const unsafe = args.find((text) => /["%\r\n]/.test(text));
  if (unsafe !== undefined) {
    refuse(
      `A batch file or shortcut can't be given ${quote(unsafe, 60)}: cmd.exe would act on its quotes, percent signs ` +
        "or line breaks. Launch the .exe itself.",
    );
  }
  return { file, parameters: args.map((text) => quoteArgument(text, /[\s&|<>^(),;=]/)).join(" ") };
}
