/** A click and a picture agree with the program on where things are, in each toolkit and at each kind of scale. */
import sharp from "sharp";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { GnomeShell } from "../../../support/gnome.js";
import { elementNamed, ok } from "../../../support/results.js";
import { useWaylandStage } from "../../../support/wayland.js";

const X11 = { GDK_BACKEND: "x11", QT_QPA_PLATFORM: "xcb", XDG_SESSION_TYPE: "x11", WAYLAND_DISPLAY: undefined };
const PROGRAMS = [
  ["gtk3", "Wayland", {}],
  ["gtk4", "Wayland", {}],
  ["qt", "Wayland", { QT_QPA_PLATFORM: "wayland" }],
  ["chromium", "Wayland", {}],
  ["gtk3", "Xwayland", X11],
  ["qt", "Xwayland", X11],
] as const;

describe.each([
  { name: "200 %", monitors: ["2100x1560"], scales: [2], fractional: false, x: 140 },
  {
    name: "150 % on a second monitor",
    monitors: ["1100x800", "1800x1440"],
    scales: [1, 1.5],
    fractional: true,
    x: 1170,
  },
])("at $name", ({ monitors, scales, fractional, x }) => {
  const shell = new GnomeShell({ monitors, fractional });
  const stage = useWaylandStage(shell.start);
  beforeAll(async () => {
    await shell.paintLess();
    await shell.scale(scales);
  });
  afterAll(() => shell.close());

  it.each(PROGRAMS)("%s on %s", async (toolkit, server, env) => {
    const window = `${toolkit} ${server}`;
    const fixture = await stage.open(toolkit, window, env);
    const call = (tool: string, args: object) => ok(stage.client, tool, { window, ...args });
    try {
      expect((await call("windows", { action: "move", x, y: 110 })).data.actual).toMatchObject({ x, y: 110 });
      await call("click", { target: 'button "Count"', route: "foreground", expect: "Counted 1" });
      await call("click", { target: "Canvas", route: "foreground" });
      const { rect } = await elementNamed(stage.client, "Canvas", { window, rects: true });
      for (const area of [{ window }, { window: undefined, screen: true }]) {
        const { text, image } = await call("shot", { ...area, format: "png", max_width: 4000 });
        const { region } = JSON.parse(text);
        const pixels = await sharp(image.data).removeAlpha().raw().toBuffer();
        const isCanvas = (left: number, top: number) => {
          const [column, row] = [rect.x - region.x + left, rect.y - region.y + top];
          if (column >= region.width || row >= region.height) return false;
          const [red, , blue] = pixels.subarray(3 * (row * region.width + column));
          return red < 0x40 && blue > 0xa0;
        };
        const corners = [
          [-3, -3],
          [3, 3],
          [rect.width - 3, rect.height - 3],
          [rect.width + 3, rect.height + 3],
        ];
        expect(corners.map(([left, top]) => isCanvas(left, top))).toEqual([false, true, true, false]);
      }
      await call("act", { target: 'combobox "Colour"', action: "select", value: "Blue", route: "foreground" });
      await expect.poll(fixture.state).toMatchObject({ count: 1, colour: "Blue" });
    } finally {
      await fixture.stop();
    }
  });

  if (monitors.length > 1)
    it("pictures as black what lies below the shorter monitor", async () => {
      const { image } = await ok(stage.client, "shot", { region: [100, 850, 40, 30], format: "png" });
      expect(await sharp(image.data).raw().toBuffer()).toEqual(Buffer.alloc(40 * 30 * 3));
    });
});
