/** What a failure says of whether the request went out. */
import { expect, it, vi } from "vitest";
import { DeskError } from "../../../../streams/errors.js";
import { useMemoryStage } from "../../../support/memory/stage.js";

const stage = useMemoryStage({ tools: "autoit" });

it("does not say that a request may have gone out if it was refused before its turn", async () => {
  expect(await stage.client.call("send", { text: "a", mode: 2 })).toMatchObject({
    isError: true,
    text: "Error: invalid: mode is 0, or 1 to send the text as it is.",
  });
});

it("says that a request may have gone out if it got no answer", async () => {
  vi.spyOn(stage.backend.clipboard, "setText").mockRejectedValue(new DeskError("unresponsive", "It is silent."));
  expect(await stage.client.call("clipPut", { text: "a" })).toMatchObject({
    isError: true,
    text: "Error: unresponsive: It is silent. The request may have gone out.",
  });
});
