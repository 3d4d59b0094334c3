/** One `act` for each kind of widget that takes a value, in Chromium. */
import { beforeAll, describe, expect, it } from "vitest";
import { servePage } from "../../support/page.js";
import { ok, refused, waitFor } from "../../support/results.js";
import { useLinuxStage } from "../../support/stage.js";
import { PAGE } from "./values-page.js";

const stage = useLinuxStage();
const window = "Values";
const call = (tool: string, args: object = {}) => ok(stage.client, tool, { window, ...args });
const fails = (target: string, action: string, value: unknown) =>
  refused(stage.client, "act", { window, target, action, value });

/** The title follows the page a moment later. */
async function holds(state: object) {
  const told = async () => JSON.parse(/\{.*\}/.exec((await call("windows")).data.windows[0].title)?.[0] ?? "{}");
  await expect.poll(told).toMatchObject(state);
}

async function act(target: string, action: string, value: unknown, state: object) {
  expect((await call("act", { target, action, value })).data.verification, target).toBe("verified");
  await holds(state);
}

const show = (scene: string, target: string) => async () => {
  await call("click", { target: `button "Show ${scene}"` });
  await waitFor(stage.client, { window, target });
};

beforeAll(async () => {
  await servePage(stage.desktop, PAGE);
  await waitFor(stage.client, { window, target: 'button "Show Dates"' });
});

describe("fields for dates and times", () => {
  beforeAll(show("Dates", "Birthday"));

  it("refuses what is ambiguous, impossible or incomplete, having sent nothing", async () => {
    for (const value of ["03/09/2027", "2027-02-29", "2027-03", "14:30"])
      expect(await fails("Due", "set_value", value), value).toMatchObject({ code: "invalid", delivered: "no" });
  });

  it("sets, changes and empties them", async () => {
    await act("Due", "set_value", "2027-03-09", { due: "2027-03-09" });
    await act("Start", "set_value", "12:05 AM", { start: "00:05" });
    for (const text of ["2028-03-09", "2029-03-09"]) {
      expect((await call("type", { target: "Due", text })).data.verification).toBe("verified");
      await holds({ due: text });
    }
    await call("type", { target: "Due", text: "", submit: true });
    await holds({ Enter: "2029-03-09" });
    await act("Meeting", "set_value", "2027-12-31T14:30", { meeting: "2027-12-31T14:30" });
    await act("Period", "set_value", "2027-11", { period: "2027-11" });
    await act("Start", "set_value", "", { start: "" });
  });

  it("steps parts that take only arrow keys", () =>
    act("Birthday", "set_value", "1998-03-17", { y: 1998, m: 2, d: 17 }));
});

describe("a calendar", () => {
  beforeAll(show("Calendar", "Arrival"));

  it("is paged, and the day is that of the month itself", async () => {
    await act("Arrival", "set_value", "2027-03-28", { day: "28.3.2027" });
    await act("Arrival", "set_value", "2026-12-02", { day: "2.12.2026" });
  });

  it("says where it ends, and can be used while it is open", async () => {
    expect((await fails("Arrival", "set_value", "2027-06-01")).message).toContain("shows 2027-05");
    await holds({ day: "2.12.2026" });
    await act("table", "set_value", "2027-04-30", { day: "30.4.2027" });
  });
});

describe("a calendar that waits for a button", () => {
  beforeAll(show("Confirming", "Leaving"));

  it("gets its OK, also if the field has day and month the other way round, or it was open already", async () => {
    await act("Leaving", "set_value", "2027-03-02", { day: "2.3.2027" });
    await call("click", { target: "Leaving" });
    await act("Leaving", "set_value", "2027-03-20", { day: "20.3.2027" });
  });

  it("is not verified by its marked day while it waits for an unknown one", async () => {
    await call("click", { target: "Rename" });
    expect((await fails("Leaving", "set_value", "2027-03-21")).message).toContain("still open");
  });
});

describe("sliders and spin buttons", () => {
  beforeAll(show("Ranges", "Guests"));

  it("sets the browser's own", async () => {
    await act("Amount", "set_value", 12.5, { amount: "12.5" });
    await act("Zoom", "set_value", 731, { zoom: "731" });
  });

  it("steps one by keys, and says the nearest to a number between its steps", async () => {
    await act("Price", "set_value", 435, { price: 435 });
    expect((await fails("Price", "set_value", 452)).message).toContain("is at 450, the nearest to 452");
    expect(await fails("Price", "set_value", 1005)).toMatchObject({ code: "invalid", delivered: "no" });
  });

  it("finds a position by its text, and goes back if there is none", async () => {
    await act("Heat", "set_value", "warm", { heat: 2 });
    expect((await fails("Heat", "set_value", "Boiling")).candidates).toContain("Hot");
    await holds({ heat: 2 });
  });

  it("clicks the buttons of one that takes no keys", () => act("Guests", "set_value", 4, { guests: 4 }));

  it("finds the number that follows a bare handle", () => act("~knob", "set_value", 37, { knob: 37 }));

  it("drags a handle that takes no keys", async () => {
    for (const gain of [23, 22]) await act("~grip", "set_value", gain, { gain });
  });
});

describe("a field with late suggestions that have no role", () => {
  beforeAll(show("Suggestions", "Town"));

  it("takes the one that matches", () => act("Town", "select", "Parma", { town: "Parma, Italy" }));

  it("names those that match alike, and keeps its text", async () => {
    const { code, candidates, message } = await fails("Town", "select", "Paris");
    expect([code, candidates?.toSorted()]).toEqual(["ambiguous", ["Paris, France", "Paris, Texas"]]);
    expect(message).toContain('holds "Parma, Italy"');
  });
});

describe("choices", () => {
  beforeAll(show("Choices", "Order"));

  it("picks one option", async () => {
    await act("Size", "select", "Large", { size: "Large" });
    await act("Post", "select", "Fast", { post: "1" });
    await act("Order", "select", "Newest", { sort: "Newest" });
    expect(await fails("Size", "select", ["Small", "Large"])).toMatchObject({ code: "invalid", delivered: "no" });
  });

  it("leaves just the named options selected", async () => {
    await act("Tags", "select", ["green", "blue"], { tags: ["green", "blue"] });
    await act("Tags", "select", "red", { tags: ["red"] });
    await act("Tags", "select", [], { tags: [] });
  });

  it("reads a list that opens again once it has closed", async () => {
    await act("Basket", "select", ["Fig", "Plum"], { basket: ["Fig", "Plum"] });
    expect((await fails("Draft", "select", ["Fig", "Plum"])).message).toContain("dropped the choice");
  });

  it("takes a box of three states through the third", async () => {
    await act("All", "uncheck", undefined, { all: "false" });
    await act("All", "check", undefined, { all: "true" });
  });
});
