/** Brings a number to a goal by steps whose size and direction are learnt on the way. */

const MAX_ROUNDS = 150;
/** With more small steps than this to go, the big ones are tried. */
const FAR = 12;

/** Takes that many steps up, or down if `times` is negative. */
export type Gear = (times: number) => Promise<void>;

export interface Dial {
  /** Waits a moment for `isThere`, and gives the number either way. It is NaN while the widget is empty. */
  read(isThere: (now: number) => boolean): Promise<number>;
  /** The first of these that moves it is used. */
  small: Gear[];
  big?: Gear;
  /** The most steps between two readings. */
  burst: number;
  /** How many steps it takes to be sure of a move. By default one. */
  trial?: number;
}

export function isSame(a: number, b: number): boolean {
  return Math.abs(a - b) < 1e-6;
}

/** Leaves the dial as near to the goal as its steps lead. False if it is elsewhere, and no gear moves it. */
export async function approach(dial: Dial, goal: number): Promise<boolean> {
  let at = await dial.read(() => true);
  /** Gives what one step up has added. That is 0 if nothing moved. */
  const turn = async (gear: Gear, times: number, step = 0): Promise<number> => {
    const from = at;
    await gear(times);
    // A widget that is being drawn anew has no number for a moment.
    const hasMoved = (now: number): boolean => !Number.isNaN(now) && now !== from;
    at = await dial.read(step !== 0 && Math.abs(times) > 1 ? (now) => isSame(now, from + times * step) : hasMoved);
    return (at - from) / times || 0;
  };
  const probe = async (gear: Gear, sign: number): Promise<number> => {
    if (Number.isNaN(at)) await turn(gear, 1);
    if (isSame(at, goal)) return 1;
    const towards = (at > goal ? -sign : sign) * (dial.trial ?? 1);
    // It may stand at the end of its range, and run the other way round.
    return (await turn(gear, towards)) || turn(gear, -towards);
  };
  const run = async (gear: Gear, firstStep: number): Promise<void> => {
    const visited = new Set<number>();
    for (let step = firstStep; step !== 0 && !visited.has(at) && visited.size < MAX_ROUNDS; ) {
      const times = Math.max(-dial.burst, Math.min(dial.burst, Math.round((goal - at) / step)));
      if (!times) return;
      visited.add(at);
      step = await turn(gear, times, step);
    }
  };
  for (const gear of dial.small) {
    const step = await probe(gear, 1);
    if (step === 0) continue;
    if (dial.big && Math.abs((goal - at) / step) > FAR) await run(dial.big, await probe(dial.big, Math.sign(step)));
    await run(gear, step);
    return true;
  }
  return isSame(at, goal);
}
