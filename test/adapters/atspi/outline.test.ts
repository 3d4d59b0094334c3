import { expect, it, vi } from "vitest";
import { outlineOf } from "../../../adapters/atspi/outline.js";
import { GTK3 } from "../../../adapters/atspi/profiles/gtk3.js";
import { DeskError } from "../../../streams/errors.js";

it("does not ask again for an outline that took too long", async () => {
  const items = vi.fn().mockRejectedValue(new DeskError("unresponsive", "It does not answer."));
  const app = { profile: GTK3, ask: async ({ member }) => (member === "GetItems" ? items() : []) };
  await expect(outlineOf({ app } as never)).rejects.toMatchObject({ code: "unresponsive" });
  expect(await outlineOf({ app } as never)).toBeUndefined();
  expect(items).toHaveBeenCalledOnce();
});
