import { expect, it, onTestFinished } from "vitest";
import { signal, useRig } from "./rig.js";

const rig = useRig();

it("shows lines of text at a point, where no click finds them, until they are hidden", async () => {
  const at = { x: 300, y: 200 };
  const colours = async () => {
    const { data } = await rig.capture.screen({ ...at, width: 24, height: 38 }, signal);
    return new Set(Array.from({ length: data.length / 3 }, (_, index) => Buffer.from(data).readUIntBE(index * 3, 3)));
  };
  const before = await colours();
  await rig.overlay.show("tip", { text: "añ\n日本", colour: 0x804020, at }, signal);
  expect(await colours()).toEqual(new Set([0x804020, 0xffffff]));
  expect(await rig.windows.windowAt({ x: 305, y: 205 }, signal)).toBeNull();
  expect((await rig.list()).windows).toEqual([]);
  await rig.overlay.hide("tip", signal);
  expect(await colours()).toEqual(before);
});

it("tells the person's input from ours, though both come through XTEST, and sees a locker come and go", async () => {
  await rig.input.move({ x: 50, y: 50 }, signal);
  const signs = [];
  const subscription = rig.presence.signs$.subscribe((sign) => signs.push(sign));
  onTestFinished(() => subscription.unsubscribe());
  await expect.poll(() => signs).toEqual(["unlocked"]);
  for (const down of [true, false]) await rig.input.key("Escape", down, signal);
  await rig.input.move({ x: 60, y: 60 }, signal);
  await rig.input.wheel("down", signal);
  expect(await rig.presence.idleMs(signal)).toBeNull();

  const started = performance.now();
  await rig.run("xdotool", "key", "a", "Escape", "mousemove_relative", "1", "1");
  await expect.poll(() => signs).toEqual(["unlocked", "key", "escape", "pointer"]);
  expect(await rig.presence.idleMs(signal)).toBeLessThanOrEqual(performance.now() - started);

  const [{ rect }] = await rig.windows.monitors(signal);
  const cover = await rig.show(rect, { overrideRedirect: 1 });
  await rig.x.ask("GrabKeyboard", cover, 0, 0, 1, 1);
  await rig.x.ask("ConfigureWindow", cover, { width: rect.width + 1 });
  await expect.poll(() => signs.at(-1)).toBe("locked");
  await rig.x.ask("UnmapWindow", cover);
  await expect.poll(() => signs.at(-1)).toBe("unlocked");
});
