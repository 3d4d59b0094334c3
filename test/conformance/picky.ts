/** Typing and clicking in the picky program of test/fixtures/README.md, judged by that program's own state. */
import { expect, it } from "vitest";
import type { Connection } from "../support/product.js";
import { ok, refused, seeded, waitFor } from "../support/results.js";

export interface Picky {
  client: Connection;
  window: string;
  send(line: string): Promise<unknown>;
}

const HABITS = ["plain", "limit", "digits", "dashes", "upper", "complete", "deaf"] as const;
type Habit = (typeof HABITS)[number];
const WAYS = [{ route: "pattern" }, { route: "foreground" }, { route: "background" }, { method: "clipboard" }];

/** A text that a field of this habit may hold, and texts to type into it. */
const SAMPLES: Record<Habit, { held: string[]; typed: string[] }> = {
  plain: { held: ["", "abab", "one two"], typed: ["ab", "two", "é 你"] },
  limit: { held: ["aaaaaa", "aaaaa", "abc"], typed: ["aa", "abcd", "abcdefgh"] },
  digits: { held: ["42", "4242"], typed: ["many", "4x2", "42"] },
  dashes: { held: ["", "555-12"], typed: ["1234567", "12x", "no"] },
  upper: { held: ["", "AB"], typed: ["ab", "AB", "a-1"] },
  complete: { held: ["", "leeds"], typed: ["york", "y", "yorktown", "yorx"] },
  deaf: { held: ["ab", "abab"], typed: ["ab", "b"] },
};

const isWithin = (part: string, whole: string) => new RegExp([...part].join(".*")).test(whole);
const essence = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/**
 * Each habit is met `rounds` times, or as often as PICKY_ROUNDS says. In a real program a round takes a second or two.
 * `seed` also decides which habit meets which route. A page has no route `pattern` for typing.
 */
export function pickyCases(subject: () => Picky, { seed = 0, rounds = 1, ways = WAYS }) {
  const state = async () => (await subject().send("state")) as { text: string; clicked: string[]; committed: string };
  const call = (tool: string, args: object) => ok(subject().client, tool, { window: subject().window, ...args });
  const prepare = async (habit: Habit, held: string, start = held.length, end = start) => {
    await call("windows", { action: "focus" });
    await subject().send(`field ${habit} ${start} ${end} ${held}`);
    const { client, window } = subject();
    const target = `textbox "Field" ="${held}"`;
    await expect
      .poll(async () => (await ok(client, "map", { window, refresh: true })).text)
      .toContain(held ? target : "Field");
  };

  it.each(HABITS)(
    "says verified only of what a field has taken, and costs it nothing else: %s",
    async (habit) => {
      const { client, window } = subject();
      const random = seeded(seed * 7919 + HABITS.indexOf(habit) * 104_729);
      const pick = <T>(from: readonly T[]) => from[Math.floor(random() * from.length)] as T;
      for (let round = 0; round < Number(process.env.PICKY_ROUNDS ?? rounds); round++) {
        const way = ways[(seed + HABITS.indexOf(habit) + round) % ways.length];
        const [held, text] = [pick(SAMPLES[habit].held), pick(SAMPLES[habit].typed)];
        const how = pick(["at the caret", "over a selection", "with clear"]);
        const start = Math.floor(random() * (held.length + (how === "over a selection" ? 0 : 1)));
        const end = how === "over a selection" ? Math.min(held.length, start + 1 + Math.floor(random() * 3)) : start;
        await prepare(habit, held, start, end);
        const clear = how === "with clear";
        const result = await client.call("type", { window, target: 'textbox "Field"', text, clear, ...way });
        const now = (await state()).text;
        const meant = clear ? text : held.slice(0, start) + text + held.slice(end);
        const story = `${JSON.stringify({ held, start, end, text, how, way, now })}\n${result.text}`;
        if (result.isError) {
          expect(result.error.code, story).toBe("unverified");
          expect(result.error.message, story).toContain(`holds ${JSON.stringify(now)}`);
          const replaces = clear ? held !== "" : end > start;
          expect(replaces ? now === held : isWithin(held, now), story).toBe(true);
          expect(["plain", "complete"], story).not.toContain(habit);
        } else if (result.data.verification === "verified") {
          expect(now, story).toBe(meant);
        } else {
          expect(essence(now), story).toBe(essence(meant));
          expect(result.text, story).toContain(`reformatted it and holds ${JSON.stringify(now)}`);
        }
      }
    },
    600_000,
  );

  it("clicks beside what covers a part of a button, and refuses one that is all covered", async () => {
    const { client, window, send } = subject();
    await prepare("plain", "");
    await send("cover 60");
    await waitFor(client, { window, target: 'button "Accept all"' });
    await call("click", { target: "Save", route: "foreground" });
    await expect.poll(state).toMatchObject({ clicked: ["Save"] });
    await send("cover 100");
    for (const route of ["foreground", "background"]) {
      expect(await refused(client, "click", { window, target: "Save", route })).toMatchObject({
        code: "covered",
        delivered: "no",
        message: expect.stringContaining('button "Accept all"'),
      });
    }
    await call("click", { target: "Accept all", route: "foreground" });
    await expect.poll(state).toMatchObject({ clicked: ["Save", "Accept all"] });
    await send("cover 0");
    await waitFor(client, { window, target: 'button "Accept all"', state: "absent" });
  });

  it("takes the focus out of the field with a click on a button, so that the program takes the text", async () => {
    await prepare("plain", "old");
    await call("type", { target: 'textbox "Field"', text: "ne", clear: true });
    await call("type", { text: "w" });
    await call("click", { target: "Save" });
    await expect.poll(state).toMatchObject({ clicked: ["Save"], committed: "new" });
  });
}

export const WAYS_IN_A_PAGE = WAYS.slice(1);
