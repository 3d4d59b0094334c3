import type { KeyboardState } from "x11";
import type { Modifier } from "../../streams/ports.js";
import type { Connection } from "./connection.js";
import { canonical, keysymNamed } from "./keysyms.js";
import { getMap, type XKey, type XkbMap } from "./xkb-map.js";

const SHIFT = 1;
const CONTROL = 4;
/** XKB fixes the place of this type. */
const TWO_LEVEL = 1;

/** How to get a keysym: this key, in this group, with these modifiers and no lock but Num Lock. */
export interface Keying {
  code: number;
  group: number;
  modifiers: number;
}

/** The keyboard's map and state at one moment. */
export class Layout {
  readonly numLock: number;
  /** The modifiers that choose a level: none, Shift, and with AltGr where there is one. */
  private readonly choices: number[];
  private readonly altGr: number;

  static async read(x: Connection): Promise<Layout> {
    const xkb = await x.extension("xkb");
    const [map, modifierKeys, state] = await Promise.all([
      getMap(x),
      x.ask("GetModifierMapping"),
      x.call<KeyboardState>((done) => xkb.GetState(xkb.UseCoreKbd, done)),
    ]);
    return new Layout(map, modifierKeys, state);
  }

  private constructor(
    readonly map: XkbMap,
    private readonly modifierKeys: number[][],
    readonly state: KeyboardState,
  ) {
    this.numLock = this.maskOf("Num_Lock");
    this.altGr = this.maskOf("ISO_Level3_Shift");
    this.choices = this.altGr ? [0, SHIFT, this.altGr, SHIFT | this.altGr] : [0, SHIFT];
  }

  /** The modifiers that are down, or latched by sticky keys. AltGr counts as Alt. */
  get held(): Modifier[] {
    const down = this.state.baseMods | this.state.latchedMods;
    const isDown = (name: Modifier): number => down & (this.maskFor([name]) | (name === "Alt" ? this.altGr : 0));
    return (["Control", "Alt", "Shift", "Meta"] as const).filter(isDown);
  }

  /** The modifiers that an event's state has. AltGr only chooses a character, and is none. */
  modifiersIn(state: number): Modifier[] {
    return (["Control", "Alt", "Shift", "Meta"] as const).filter((name) => state & this.maskFor([name]));
  }

  /** What a key gives in an event's state, which has the group in its bits 13 and 14. */
  keysymAt(code: number, state: number): number {
    const key = this.map.keys.find((each) => each.code === code);
    return key ? this.keysymOf(key, (state >> 13) & 3, state & ~CONTROL, true) : 0;
  }

  /** These modifiers, as an event states them. */
  maskFor(modifiers: readonly Modifier[]): number {
    const masks = { Control: CONTROL, Shift: SHIFT, Alt: this.maskOf("Alt_L"), Meta: this.maskOf("Super_L") };
    return modifiers.reduce((mask, name) => mask | masks[name], 0);
  }

  /** The keycodes to hold for a stroke, apart from modifiers that are down already. */
  keysFor({ modifiers }: Keying): number[] {
    const needed = modifiers & ~this.state.baseMods;
    const names = [...(needed & this.altGr ? ["ISO_Level3_Shift"] : []), ...(needed & SHIFT ? ["Shift_L"] : [])];
    return names.flatMap((name) => this.modifierKey(name) ?? []);
  }

  /** The best stroke for each keysym that `keys` give: in the active group if it can be, and without AltGr. */
  strokes(keys: XKey[] = this.map.keys): Map<number, Keying> {
    const strokes = new Map<number, Keying>();
    const groups = Math.max(...this.map.keys.map((key) => key.groupInfo & 0xf));
    for (const group of new Set([this.state.group, ...Array(groups).keys()])) {
      for (const choices of [this.choices.slice(0, 2), this.choices.slice(2)]) {
        for (const key of keys) {
          for (const modifiers of choices) {
            const keysym = this.keysymOf(key, group, modifiers);
            if (keysym && !strokes.has(keysym)) strokes.set(keysym, { code: key.code, group, modifiers });
          }
        }
      }
    }
    return strokes;
  }

  /** The key type with the most levels that we can reach. */
  get widestType(): { index: number; width: number } {
    const index = this.map.types.findIndex(
      ({ mask, width, levels }) =>
        mask === this.choices.at(-1) &&
        width === this.choices.length &&
        this.choices.every((modifiers, level) => (levels.get(modifiers) ?? 0) === level),
    );
    return index < 0 ? { index: TWO_LEVEL, width: 2 } : { index, width: this.choices.length };
  }

  isModifier(code: number): boolean {
    return this.modifierKeys.some((codes) => codes.includes(code));
  }

  private keysymOf(key: XKey, group: number, modifiers: number, alsoOfPad = false): number {
    const groups = key.groupInfo & 0xf;
    // A key that lacks the group wraps round, unless its high bits set another rule.
    if (groups === 0 || (group >= groups && groups > 1 && key.groupInfo > 0xf)) return 0;
    const own = group % groups;
    const type = this.map.types[key.types[own] ?? 0];
    if (!type || (type.mask & this.numLock && !alsoOfPad)) return 0;
    return canonical(key.keysyms[own * key.width + (type.levels.get(modifiers & type.mask) ?? 0)] ?? 0);
  }

  /** A key that is this modifier in the first group, and no other thing in the rest. */
  private modifierKey(name: string): number | undefined {
    const keysym = keysymNamed(name);
    const gives = (key: XKey): boolean =>
      key.keysyms.length > 0 && key.keysyms.every((each, index) => index % key.width > 0 || each === keysym);
    return this.map.keys.find((key) => gives(key) && this.isModifier(key.code))?.code;
  }

  private maskOf(name: string): number {
    const code = this.modifierKey(name);
    return code === undefined ? 0 : 1 << this.modifierKeys.findIndex((codes) => codes.includes(code));
  }
}
