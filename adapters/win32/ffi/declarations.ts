/** What we claim about the Windows ABI, as plain data. A test compares all of it with the C compiler's view. */

/**
 * A C prototype without its name, in koffi's types: `int (intptr, _Out_ RECT *)`. Handles are `intptr`, which makes
 * them numbers with 0 for none. Addresses are `void *`: a bigint or null, and as an argument also a Buffer.
 */
export type Signature = `${string}(${string})`;

/** A koffi type or an earlier struct by name, or an array of one, such as `["char16", 32]`. */
export type Member = string | readonly [type: string, length: number];

/** Members by their C names. A name that starts with `_` stands for padding, or for the rest of a union. */
export type Structs = Readonly<Record<string, Readonly<Record<string, Member>>>>;

export interface Declarations {
  /** The headers that define these names, besides windows.h. */
  headers?: readonly string[];
  constants?: Readonly<Record<string, number>>;
  structs?: Structs;
  /** Signatures are listed by DLL, then by name. */
  functions?: Readonly<Record<string, Readonly<Record<string, Signature>>>>;
  /** By C name, such as `IID_IUnknown`, in the form `00000000-0000-0000-c000-000000000046`. */
  guids?: Readonly<Record<string, string>>;
  /** By interface, then by method: the vtable slot, and the signature (`this` first) if that is to be checked too. */
  interfaces?: Readonly<Record<string, Readonly<Record<string, number | readonly [number, Signature]>>>>;
}

export function parseSignature(signature: Signature): { result: string; parameters: string[] } {
  const [result = "", list = ""] = signature.split(/[()]/);
  return { result: result.trim(), parameters: list ? list.split(",").map((type) => type.trim()) : [] };
}

/** A GUID as it lies in memory: its first three groups are little-endian. */
export function guidBytes(guid: string): Buffer {
  const bytes = Buffer.from(guid.replaceAll("-", ""), "hex");
  bytes.subarray(0, 4).swap32();
  bytes.subarray(4, 8).swap16();
  return bytes;
}
