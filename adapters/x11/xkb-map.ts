/** XKB's GetMap and SetMap, which the package lacks. The core keyboard map can't tell a level from a group. */
import { type Connection, wordsOf } from "./connection.js";

const GET_MAP = 8;
const SET_MAP = 9;
const KEY_TYPES = 1;
const KEY_SYMS = 2;

/** How modifiers choose among a key's levels. */
export interface KeyType {
  mask: number;
  width: number;
  /** The level for each combination of the modifiers in `mask`. Any other gives level 0. */
  levels: Map<number, number>;
}

export interface XKey {
  code: number;
  /** An index into the map's types, for each of the four groups. */
  types: number[];
  /** The low four bits count its groups. */
  groupInfo: number;
  width: number;
  /** It holds `width` keysyms for each group. */
  keysyms: number[];
}

export interface XkbMap {
  device: number;
  types: KeyType[];
  /** There is one for every keycode, in order. */
  keys: XKey[];
}

export async function getMap(x: Connection): Promise<XkbMap> {
  const xkb = await x.extension("xkb");
  const request = Buffer.alloc(24);
  request.writeUInt16LE(xkb.UseCoreKbd, 0);
  request.writeUInt16LE(KEY_TYPES | KEY_SYMS, 2);
  const { body, detail: device } = await x.raw(xkb.majorOpcode, GET_MAP, request, true);
  const byte = (offset: number): number => body.readUInt8(offset);
  let at = 32;
  const types = Array.from({ length: byte(7) }, (): KeyType => {
    const type = { mask: byte(at), width: byte(at + 4), levels: new Map<number, number>() };
    const entries = byte(at + 5);
    const preserved = byte(at + 6) ? entries : 0;
    at += 8;
    for (let entry = 0; entry < entries; entry++, at += 8) {
      if (byte(at) && !type.levels.has(byte(at + 1))) type.levels.set(byte(at + 1), byte(at + 2));
    }
    at += 4 * preserved;
    return type;
  });
  const keys = Array.from({ length: byte(12) }, (_, index): XKey => {
    const start = at;
    at += 8 + 4 * body.readUInt16LE(start + 6);
    return {
      code: byte(9) + index,
      types: [...body.subarray(start, start + 4)],
      groupInfo: byte(start + 4),
      width: byte(start + 5),
      keysyms: wordsOf(body.subarray(start + 8, at)),
    };
  });
  return { device, types, keys };
}

/**
 * Replaces keys in one request, since each costs every program on the desktop a reload. It names the master keyboard by
 * its number: then no real keyboard's own map is touched.
 */
export async function setKeys(x: Connection, map: XkbMap, changed: XKey[]): Promise<void> {
  const codes = changed.map((key) => key.code);
  const [low, high] = [Math.min(...codes), Math.max(...codes)];
  const keys = map.keys
    .filter(({ code }) => code >= low && code <= high)
    .map((key) => changed.find(({ code }) => code === key.code) ?? key);
  const header = Buffer.alloc(32);
  header.writeUInt16LE(map.device, 0);
  header.writeUInt16LE(KEY_SYMS, 2);
  header.set([map.keys[0]?.code ?? 0, map.keys.at(-1)?.code ?? 0, 0, 0, low, keys.length], 6);
  header.writeUInt16LE(keys.flatMap((key) => key.keysyms).length, 12);
  const parts = keys.flatMap(({ types, groupInfo, width, keysyms }) => [
    Buffer.from([...types, groupInfo, width, keysyms.length, 0]),
    Buffer.from(Uint32Array.from(keysyms).buffer),
  ]);
  await x.raw((await x.extension("xkb")).majorOpcode, SET_MAP, Buffer.concat([header, ...parts]), false);
}
