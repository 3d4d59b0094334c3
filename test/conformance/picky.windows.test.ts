import { beforeAll } from "vitest";
import { waitFor } from "../support/results.js";
import { useWindowsStage } from "../support/windows-stage.js";
import { startProgram } from "../support/wine/fixture.js";
import { type Picky, pickyCases } from "./picky.js";

const stage = useWindowsStage();
let picky: Picky;

beforeAll(async () => {
  const fixture = await startProgram(stage.rig, "picky");
  const { data } = await waitFor(stage.client, { window: "Picky", target: "Save" });
  picky = { client: stage.client, window: data.window.id, send: fixture.send };
  return fixture.stop;
});

pickyCases(() => picky, { seed: 4 });
