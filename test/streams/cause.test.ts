import { expect, it } from "vitest";
import { AFTERMATH_MS, Causes } from "../../streams/cause.js";

const [editor, clockApp, fresh] = [1, 2, 3].map((pid) => ({ id: `w${pid}`, pid }));

function scene(personAt?: number) {
  const world = { now: 10_000, personAt };
  const causes = new Causes({
    clock: { now: () => world.now },
    list: () => ({ windows: [editor, clockApp], active: editor.id }),
    personAt: () => world.personAt,
  });
  return { world, causes, of: (window, kind = "ui") => causes.mark({ kind, window }).cause };
}

it("gives a job what its program does, the windows that open, and no other program's changes", () => {
  const { world, causes, of } = scene(-Infinity);
  const spell = causes.begin();
  spell.aimAt(editor.pid);
  expect([of(editor), of(fresh, "window"), of(clockApp)]).toEqual(["agent", "agent", "application"]);
  world.now += 60_000;
  spell.end();
  world.now += AFTERMATH_MS;
  expect(of(editor)).toBe("agent");
  world.now += 1;
  expect(of(editor)).toBe("application");
});

it("gives the person what the program in front does just after their input, also while a job works elsewhere", () => {
  const { world, causes, of } = scene(10_000);
  expect([of(editor), of(clockApp), of(clockApp, "focus")]).toEqual(["person", "application", "person"]);
  causes.begin().aimAt(clockApp.pid);
  expect([of(editor), of(clockApp)]).toEqual(["person", "agent"]);
  world.now += AFTERMATH_MS + 1;
  expect(of(editor)).toBe("application");
});

it("gives the person what follows their input, though a job has only just ended in that program", () => {
  const { world, causes, of } = scene(9900);
  const spell = causes.begin();
  spell.aimAt(editor.pid);
  spell.end();
  expect(of(editor)).toBe("agent");
  world.personAt = ++world.now;
  expect(of(editor)).toBe("person");
});

it("tells no cause where the person can't be heard and may have been it, nor for what is no change of the desktop", () => {
  const { causes, of } = scene();
  expect([of(editor), of(clockApp)]).toEqual([undefined, "application"]);
  expect(causes.mark({ kind: "activity", state: "idle" })).toEqual({ kind: "activity", state: "idle" });
});
