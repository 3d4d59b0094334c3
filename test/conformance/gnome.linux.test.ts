import { afterAll, beforeAll, describe } from "vitest";
import { GnomeShell } from "../support/gnome.js";
import { useWaylandStage } from "../support/wayland.js";
import { conformance, type Subject } from "./suite.js";

describe("Headless GNOME Shell with GTK 3", () => {
  const shell = new GnomeShell();
  const stage = useWaylandStage(shell.start);
  let subject: Subject;
  beforeAll(async () => {
    await shell.paintLess();
    subject = await stage.subject();
  });
  afterAll(() => shell.close());
  conformance(() => subject);
});
