import { expect, it } from "vitest";
import { launch } from "../../src/daemon/launch.js";
import { locate } from "../../src/daemon/place.js";

/** It never ends its line, and dies of the broken pipe once the launcher has gone. */
const MUMBLER = "setInterval(() => require('fs').writeSync(1, ' '), 100)";

it("gives up on a program that neither reports nor ends", async () => {
  const place = locate({ ...process.env, DESKWATCH_HOME: "unused" });
  await expect(launch(place, [process.execPath, "-e", MUMBLER], 1000)).rejects.toMatchObject({
    code: "timeout",
    message: expect.stringContaining("has not started in 1 s"),
  });
});
