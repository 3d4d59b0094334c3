/** The structs as a 32-bit program has them. */
import type { Member, Structs } from "../../win32/ffi/declarations.js";

/** Handles are signed, since Windows extends them by their sign when they cross to 64 bits. */
const NARROWER: Record<string, string> = { "void *": "uint32", uintptr: "uint32", intptr: "int32" };

const narrowed = (member: Member): Member =>
  typeof member === "string" ? (NARROWER[member] ?? member) : [NARROWER[member[0]] ?? member[0], member[1]];

export const narrowName = (struct: string): string => `${struct}_32`;

export function narrowStructs(structs: Structs): Structs {
  return Object.fromEntries(
    Object.entries(structs).map(([name, members]) => [
      narrowName(name),
      Object.fromEntries(Object.entries(members).map(([key, member]) => [key, narrowed(member)])),
    ]),
  );
}
