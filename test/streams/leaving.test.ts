import { map } from "rxjs";
import { expect, it } from "vitest";
import { TimeTally } from "../../streams/time-spent.js";
import { leavingEvents } from "../../streams/windows.js";
import { marbles } from "../support/marbles.js";

const windows = ["editor", "mail", "vault"].map((id) => ({ id, app: id }));
const LISTS = Object.fromEntries([
  ...windows.map(({ id }) => [id[0], { windows, active: id }]),
  ["n", { windows, active: null }],
]);

it("tells of the window that loses the focus to an ignored one, whose time then counts for nobody", () => {
  marbles(({ hot, expectObservable, clock, flush }) => {
    const tally = new TimeTally(0, { window: windows[1] });
    const left = hot("e-m-nv-v-e-", LISTS).pipe(
      leavingEvents(({ app }) => app === "vault"),
      map((event) => {
        tally.add({ ...event, at: new Date(clock.now()).toISOString() });
        return event.window.id[0];
      }),
    );
    expectObservable(left).toBe("-----m-----");
    flush();
    expect(tally.at(9)).toMatchObject({ apps: [{ app: "mail", ms: 5 }], unknown_ms: 4 });
  });
});
