import { readFileSync } from "node:fs";
import { beforeAll, describe } from "vitest";
import { startScript } from "../support/fixture.js";
import { useLivePage } from "../support/live-page.js";
import { waitFor } from "../support/results.js";
import { useLinuxStage } from "../support/stage.js";
import { type Picky, pickyCases, WAYS_IN_A_PAGE } from "./picky.js";

const stage = useLinuxStage();

describe.each([
  ["gtk", 1],
  ["qt", 3],
])("%s", (toolkit, seed) => {
  let picky: Picky;
  beforeAll(async () => {
    const window = `Picky ${toolkit}`;
    const fixture = await startScript(stage.desktop, `picky_${toolkit}.py`, window);
    await waitFor(stage.client, { window, target: "Save" });
    picky = { client: stage.client, window, send: fixture.send };
    return fixture.stop;
  });
  pickyCases(() => picky, { seed });
});

describe("chromium", () => {
  const page = useLivePage(stage);
  beforeAll(() => page.show(readFileSync(new URL("../fixtures/picky.html", import.meta.url), "utf8")));
  const send = (line: string) => page.value(`obey(${JSON.stringify(line)})`);
  pickyCases(() => ({ client: stage.client, window: page.window, send }), { seed: 2, ways: WAYS_IN_A_PAGE });
});
