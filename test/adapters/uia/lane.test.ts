import { expect, it } from "vitest";
import { Lanes } from "../../../adapters/uia/lane.js";
import { NEVER_ABORTED } from "../../../streams/wait.js";

it("lets 64 calls wait for one application, and refuses the next, but not another application's", async () => {
  const lanes = new Lanes(async () => {});
  const run = (key, result) => lanes.run(key, NEVER_ABORTED, async () => result);
  const numbers = [...Array(1 + 64).keys()];
  const [taken, next, other] = [numbers.map((n) => run("a", n)), run("a", 0), run("b", "other")];
  await expect(next).rejects.toMatchObject({ code: "busy", message: expect.stringContaining("64 calls") });
  expect(await Promise.all([other, ...taken])).toEqual(["other", ...numbers]);
});
