import { beforeAll, describe } from "vitest";
import { TOOLKITS, type Toolkit } from "../support/fixture.js";
import { ok } from "../support/results.js";
import { useLinuxStage } from "../support/stage.js";
import { conformance, type Subject } from "./suite.js";

const EXCUSED: Partial<Record<Toolkit, Record<string, string>>> = {
  chromium: {
    "marks a hung window stale, and still answers for another":
      "The browser process answers for a page that hangs. A stopped process is tried in faults.linux.test.ts.",
  },
};

const stage = useLinuxStage();

describe.each(TOOLKITS)("X11 and AT-SPI with %s", (toolkit) => {
  let subject: Subject;
  beforeAll(async () => {
    const fixture = await stage.open(toolkit);
    subject = {
      client: stage.client,
      fixture,
      window: (await ok(stage.client, "map", { window: "Fixture" })).data.window.id,
      openOther: (title) => stage.open("gtk3", title),
      kill: async (pid) => void process.kill(pid, "SIGKILL"),
    };
    return fixture.stop;
  });
  conformance(() => subject, EXCUSED[toolkit]);
});
