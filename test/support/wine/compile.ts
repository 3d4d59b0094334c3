import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { cached } from "./cache.js";
import { DEBIAN } from "./layout.mjs";

export interface CompileOptions {
  /** Import libraries besides user32 and gdi32, such as `ole32`. */
  libs?: string[];
  /** Folders with headers besides those of Windows. */
  includes?: string[];
  dll?: boolean;
  /** Builds a program that gets no console. It still starts at `main`. */
  gui?: boolean;
}

/** In Visual Studio's developer shell, Microsoft's own compiler and headers are used. */
const MSVC = process.platform === "win32" && process.env.VCINSTALLDIR !== undefined;
/** Under Wine a program dies of a message, such as WM_GETTEXT, whose buffer is larger than its stack. */
const WINE_STACK = process.platform === "win32" ? [] : [`-Wl,--stack,${32 * 2 ** 20}`];

function commandLine(
  sources: string[],
  output: string,
  { libs = [], includes = [], dll, gui }: CompileOptions,
): string[] {
  const inputs = [...includes.map((folder) => `-I${folder}`), ...sources];
  const all = [...libs, "user32", "gdi32"];
  if (MSVC) {
    const link = [
      "/link",
      ...all.map((lib) => `${lib}.lib`),
      ...(gui ? ["/subsystem:windows", "/entry:mainCRTStartup"] : []),
    ];
    return ["cl", "/nologo", "/utf-8", "/std:c11", ...(dll ? ["/LD"] : []), ...inputs, `/Fe${output}`, ...link];
  }
  const headers = join(DEBIAN, "usr/share/mingw-w64/include");
  const compiler = process.platform === "win32" ? ["gcc"] : ["x86_64-w64-mingw32-gcc", "-isystem", headers];
  const kind = [...(dll ? ["-shared"] : []), ...(gui ? ["-mwindows", ...WINE_STACK] : [])];
  return [...compiler, "-Wall", ...kind, ...inputs, "-o", output, ...all.map((lib) => `-l${lib}`)];
}

/** Compiles C for Windows, unless it and the headers beside it are unchanged. The result is named after the first file. */
export async function compile(source: string | URL | (string | URL)[], options: CompileOptions = {}): Promise<string> {
  const sources = [source].flat().map((file) => (file instanceof URL ? fileURLToPath(file) : file));
  const folder = dirname(sources[0]);
  const headers = readdirSync(folder).flatMap((file) => (file.endsWith(".h") ? [join(folder, file)] : []));
  const name = `${basename(sources[0], ".c")}.${options.dll ? "dll" : "exe"}`;
  const inputs = [
    ...commandLine([], name, options),
    ...[...sources, ...headers].map((file) => readFileSync(file, "utf8")),
  ];
  const dir = await cached("programs", inputs, async (cwd) => {
    const [command, ...args] = commandLine(sources, name, options);
    await promisify(execFile)(command, args, { cwd }).catch((error) => {
      throw new Error(`${error.message}\n${error.stdout}`);
    });
  });
  return join(dir, name);
}
