/** Calling the shell's COM objects, which answer on the calling thread. */
import koffi from "koffi";
import { bindAddress } from "./bind.js";
import type { Signature } from "./declarations.js";

const POINTER = koffi.pointer("void");

/** Where a call leaves a pointer. */
export type Out = [bigint | null];

/** Calls a COM method, and tells whether it succeeded. */
export function call(self: bigint, [slot, signature]: readonly [number, Signature], ...args: unknown[]): boolean {
  const address: bigint = koffi.decode(koffi.decode(self, POINTER), slot * POINTER.size, POINTER);
  return Number(bindAddress(address, signature)(self, ...args)) < 0x80000000;
}
