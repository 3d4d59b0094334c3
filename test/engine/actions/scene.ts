/** Widgets of a test's own, in the lower part of the fixture in memory. */
import { beforeEach } from "vitest";
import type { Role } from "../../../streams/model.js";
import type { MemoryStage } from "../../support/memory/stage.js";
import { Widget } from "../../support/memory/widget.js";

export function useScene(stage: MemoryStage) {
  /** The names of the widgets that were pressed. */
  const clicked: string[] = [];
  const keys: string[] = [];
  beforeEach(() => {
    clicked.length = keys.length = 0;
    stage.fixture.window.onKey = (key) => keys.push(key);
  });
  const place = (line: number) => [10, 300 + 25 * line, 200, 25];
  return {
    clicked,
    keys,
    place,
    escapes: () => keys.filter((key) => key === "Escape").length,
    pressable: (name: string, line: number, role: Role = "button") =>
      new Widget(role, name, place(line)).with({ actions: ["invoke"], onClick: () => clicked.push(name) }),
    show: (...widgets: Widget[]) =>
      stage.desktop.change(() => {
        stage.fixture.canvas.hidden = true;
        stage.fixture.window.root.children.push(...widgets);
      }),
  };
}
