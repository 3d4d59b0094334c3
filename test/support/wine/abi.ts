/** Compares our declarations with what the C compiler makes of the Windows headers. */
import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import koffi from "koffi";
import { defineStructs } from "../../../adapters/win32/ffi/bind.js";
import {
  type Declarations,
  guidBytes,
  parseSignature,
  type Signature,
} from "../../../adapters/win32/ffi/declarations.js";
import { compile, type WindowsRig } from "../windows.js";

interface Fact {
  name: string;
  ours: string;
  /** A C statement that prints the compiler's view on one line. */
  print: string;
  /** A call that GCC refuses if an argument's width or kind is not the header's. */
  call?: string;
}

const number = (name: string, ours: number, expression = name): Fact => ({
  name,
  ours: `${ours}`,
  print: `printf("%lld\\n", (long long)(${expression}));`,
});

/** Signs are compared loosely, since `long` and `unsigned` constants with the same 32 bits are passed alike. */
const constant = (name: string, ours: number): Fact => number(name, ours | 0, `(int)(intptr_t)(${name})`);

function structFacts(name: string, members: string[]): Fact[] {
  const layout = koffi.type(name).members ?? {};
  const named = members.filter((member) => !member.startsWith("_"));
  return [
    number(`sizeof(${name})`, koffi.sizeof(name)),
    ...named.map((member) => number(`offsetof(${name}, ${member})`, layout[member].offset)),
    ...named.map((member) => number(`sizeof(((${name} *)0)->${member})`, layout[member].type.size)),
  ];
}

/** Of the 64-bit types, only a constant 0 passes for a handle, a pointer and an integer alike. */
function argumentOf(type: string): string {
  if (type.includes("*")) return "0LL";
  const { members, size, primitive } = koffi.type(type);
  if (members) return `(${type}){0}`;
  return primitive.startsWith("Float") ? "0.0" : size === 8 ? "0LL" : "1";
}

/** It compiles only if the arguments are as many as the header has, and each is as wide and of the same kind. */
function callFact(name: string, callee: string, signature: Signature): Fact {
  if (/\blong\b/.test(signature)) throw new Error(`${name}: write int32 for long, whose size differs on Linux.`);
  const { result, parameters } = parseSignature(signature);
  const call = `${callee}(${parameters.map(argumentOf).join(", ")})`;
  const fact =
    result === "void"
      ? number(`arguments of ${name}`, 1, `sizeof(${call}, 'x') > 0`)
      : number(`result size of ${name}`, koffi.sizeof(result), `sizeof(${call})`);
  // C has no argument narrower than an int, so GCC would refuse these whatever the header says.
  const narrow = parameters.some((type) => !type.includes("*") && koffi.sizeof(type) < 4);
  return narrow ? fact : { ...fact, call };
}

function facts({ constants = {}, structs = {}, functions = {}, guids = {}, interfaces = {} }: Declarations): Fact[] {
  return [
    ...Object.entries(constants).map(([name, value]) => constant(name, value)),
    ...Object.entries(structs).flatMap(([name, members]) => structFacts(name, Object.keys(members))),
    ...Object.values(functions).flatMap((dll) => Object.entries(dll).map(([name, type]) => callFact(name, name, type))),
    ...Object.entries(guids).map(([name, guid]) => ({
      name,
      ours: guidBytes(guid).toString("hex"),
      print: `for (int i = 0; i < 16; i++) printf("%02x", ((const BYTE *)&${name})[i]); puts("");`,
    })),
    ...Object.entries(interfaces).flatMap(([name, methods]) =>
      Object.entries(methods).flatMap(([method, declared]) => {
        const [slot, signature] = typeof declared === "number" ? [declared] : declared;
        const place = number(`slot of ${name}.${method}`, slot, `offsetof(${name}Vtbl, ${method}) / sizeof(void *)`);
        return signature ? [place, callFact(`${name}.${method}`, `((${name}Vtbl *)0)->${method}`, signature)] : [place];
      }),
    ),
  ];
}

/** Every declared fact by name, twice. A test expects the two to be equal. */
export async function compareAbi(
  rig: WindowsRig,
  declarations: Declarations[],
  includes: string[] = [],
): Promise<Record<"ours" | "compiler", Record<string, string>>> {
  for (const { structs = {} } of declarations) defineStructs(structs);
  const all = declarations.flatMap(facts);
  const headers = [
    "windows.h",
    "initguid.h",
    "stddef.h",
    "stdint.h",
    "stdio.h",
    ...declarations.flatMap((d) => d.headers ?? []),
  ];
  const source = join(mkdtempSync(join(rig.dir, "abi-")), "abi.c");
  const lines = [
    "#define _WIN32_WINNT 0x0A00",
    "#define UNICODE",
    "#ifdef __GNUC__",
    '#pragma GCC diagnostic error "-Wimplicit-function-declaration"',
    "#endif",
    ...[...new Set(headers)].map((header) => `#include <${header}>`),
    "int main(void) {",
    ...all.map((fact) => fact.print),
    "}",
    "#ifdef __GNUC__",
    '#pragma GCC diagnostic error "-Wtraditional-conversion"',
    '#pragma GCC diagnostic error "-Wint-conversion"',
    "static inline void never_called(void) {",
    ...all.flatMap(({ call }) => (call ? `${call};` : [])),
    "}",
    "#endif",
  ];
  writeFileSync(source, lines.join("\n"));
  const printed = (await rig.run(await compile(source, { libs: ["uuid"], includes }))).split(/\r?\n/);
  const ours: Record<string, string> = {};
  const compiler: Record<string, string> = {};
  all.forEach(({ name, ours: value }, index) => {
    // Of two declarations of one name, a right one must not hide a wrong one.
    if (ours[name] !== compiler[name]) return;
    ours[name] = value;
    compiler[name] = printed[index];
  });
  return { ours, compiler };
}
