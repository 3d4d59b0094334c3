import { beforeEach } from "vitest";
import { MemoryPicky } from "../support/memory/picky.js";
import { useMemoryStage } from "../support/memory/stage.js";
import { type Picky, pickyCases } from "./picky.js";

const stage = useMemoryStage();
let picky: Picky;

beforeEach(() => {
  const { window, send } = new MemoryPicky(stage.desktop);
  picky = { client: stage.client, window: window.id, send };
});

pickyCases(() => picky, { seed: 105, rounds: 24 });
