import koffi from "koffi";

/** Copies native memory into a buffer of our own. */
export function copyOut(address: bigint | null, size: number): ArrayBuffer {
  return koffi.view(address, size).slice(0);
}

export function copyIn(address: bigint, bytes: Uint8Array): void {
  new Uint8Array(koffi.view(address, bytes.length)).set(bytes);
}
