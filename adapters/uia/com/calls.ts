/** Calling COM methods, and owning what they give. */
import koffi from "koffi";
import { bind, bindAddress, type Native } from "../../win32/ffi/bind.js";
import { guidBytes, type Signature } from "../../win32/ffi/declarations.js";
import type { Turn } from "../lane.js";
import { stale } from "../tree.js";
import { C, declarations } from "./declarations.js";

export const { ole32, oleaut32, oleacc } = bind(declarations);
export const POINTER = koffi.pointer("void");

function mapValues<T, R>(record: Readonly<Record<string, T>>, make: (value: T) => R): Record<string, R> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, make(value)]));
}

export const GUID = mapValues(declarations.guids, guidBytes) as Record<keyof typeof declarations.guids, Buffer>;

export interface Method {
  /** A direct call blocks, so it is only for what never leaves this process. */
  (self: bigint, ...args: unknown[]): number;
  async(self: bigint, ...args: unknown[]): Promise<number>;
}

function method([slot, signature]: readonly [number, Signature]): Method {
  const bound = new Map<bigint, Native<unknown>>();
  const find = (self: bigint): Native<number> => {
    const address: bigint = koffi.decode(koffi.decode(self, POINTER), slot * POINTER.size, POINTER);
    if (!bound.has(address)) bound.set(address, bindAddress(address, signature));
    return bound.get(address) as Native<number>;
  };
  return Object.assign((self: bigint, ...args: unknown[]) => find(self)(self, ...args), {
    async: (self: bigint, ...args: unknown[]) => find(self).async(self, ...args),
  });
}

type Interfaces = typeof declarations.interfaces;

/** By interface and name: `COM.IUnknown.AddRef(pointer)`. */
export const COM = mapValues<Record<string, readonly [number, Signature]>, unknown>(
  declarations.interfaces,
  (methods) => mapValues(methods, method),
) as { [Name in keyof Interfaces]: Record<keyof Interfaces[Name], Method> };

export const failed = (result: number): boolean => result >= 0x80000000;
export const hex = (result: number): string => `0x${result.toString(16)}`;

const GONE: number[] = [
  C.UIA_E_ELEMENTNOTAVAILABLE,
  C.CO_E_OBJNOTCONNECTED,
  C.RPC_E_DISCONNECTED,
  C.RPC_E_SERVER_DIED,
  C.RPC_E_SERVER_DIED_DNE,
  C["HRESULT_FROM_WIN32(RPC_S_SERVER_UNAVAILABLE)"],
];
export const isGone = (result: number): boolean => GONE.includes(result);
export const timedOut = (result: number): boolean =>
  result === C.UIA_E_TIMEOUT || result === C["HRESULT_FROM_WIN32(ERROR_TIMEOUT)"];
/** The application turned the call away unseen, as Office does while it is busy. */
export const turnedAway = (result: number): boolean =>
  result === C.RPC_E_CALL_REJECTED || result === C.RPC_E_SERVERCALL_RETRYLATER;
/** The method or its argument is unknown there, so nothing was done and asking again is of no use. */
export const declined = (result: number): boolean => result === C.E_NOTIMPL || result === C.UIA_E_NOTSUPPORTED;

/** Calls a method of this process whose last argument gives a reference. The caller owns that. */
export function create(call: Method, self: bigint, ...args: unknown[]): bigint | null {
  const out: [bigint | null] = [null];
  return failed(call(self, ...args, out)) ? null : out[0];
}

/** Like `create`, for the length of the turn. */
export function borrow(turn: Turn, call: Method, self: bigint, ...args: unknown[]): bigint | null {
  const reference = create(call, self, ...args);
  if (reference) turn.borrowed.push(reference);
  return reference;
}

/** A call to the application. Throws if that is silent or the element gone; any other failure is the result. */
export async function ask(turn: Turn, call: Method, self: bigint, ...args: unknown[]): Promise<number> {
  const result = await turn.call(() => call.async(self, ...args));
  if (timedOut(result) || turnedAway(result)) throw turn.unresponsive();
  if (isGone(result)) throw stale("element");
  return result;
}

/** Asks for a reference, which lasts for the turn. Null if there is none, undefined if the method failed. */
export async function fetch(
  turn: Turn,
  call: Method,
  self: bigint,
  ...args: unknown[]
): Promise<bigint | null | undefined> {
  const out: [bigint | null] = [null];
  if (failed(await ask(turn, call, self, ...args, out))) return undefined;
  if (out[0]) turn.borrowed.push(out[0]);
  return out[0];
}

/** The members of a COM collection, for the length of the turn. */
export function members(turn: Turn, kind: Record<"get_Length" | "GetElement", Method>, array: bigint): bigint[] {
  const length: [number] = [0];
  if (failed(kind.get_Length(array, length))) return [];
  return Array.from({ length: length[0] }, (_, index) => borrow(turn, kind.GetElement, array, index)).filter(
    (member) => member !== null,
  );
}

/**
 * The last Release of an element can call its application, so it must not run on this thread. Destroying an array of
 * references releases them all in one trip to the pool.
 */
export async function releaseAll(references: bigint[]): Promise<void> {
  if (references.length === 0) return;
  const array = oleaut32.SafeArrayCreateVector(C.VT_UNKNOWN, 0, references.length);
  koffi.encode(koffi.decode(array, "SAFEARRAY").pvData, "uint64", references, references.length);
  await oleaut32.SafeArrayDestroy.async(array);
}
