/** A form under an editor, in which the person types. */
import { expect } from "vitest";
import type { Speaker } from "../../../support/fixture.js";
import type { Connection } from "../../../support/product.js";
import { ok, refused } from "../../../support/results.js";

export interface Scene {
  client: Connection;
  /** In the windows `Form` and `Editor`. */
  form: Speaker;
  editor: Speaker;
  /** Plays the person. */
  type(text: string): Promise<unknown>;
  pointer(): Promise<unknown>;
}

export const activeTitle = async (client: Connection) => (await ok(client, "status")).data.active_window?.title;

/** Puts the editor over the form, with the caret in its `Notes`. */
export async function cover({ client, form, editor }: Scene): Promise<void> {
  await Promise.all([form.send("reset"), editor.send("reset")]);
  const { rect } = (await ok(client, "map", { window: "Form" })).data.window;
  await ok(client, "windows", { action: "move", window: "Editor", ...rect });
  await ok(client, "click", { window: "Editor", target: "Notes", route: "foreground" });
}

/** Runs `work` while the person types without pause. Their editor gets every key, and keeps the pointer and the focus. */
export async function whileTyping(scene: Scene, work: () => Promise<void>): Promise<void> {
  const pointer = await scene.pointer();
  const notes = async () => (await scene.editor.state()).notes;
  let typed = await notes();
  const before = typed;
  let busy = true;
  const typing = (async () => {
    for (let round = 0; busy; round++) {
      const words = `${round} the quick brown fox jumps over the lazy dog `;
      await scene.type(words);
      typed += words;
    }
  })();
  try {
    await expect.poll(notes).not.toBe(before);
    await work();
  } finally {
    busy = false;
    await typing;
  }
  await expect.poll(notes).toBe(typed);
  expect(await scene.pointer()).toEqual(pointer);
  expect(await activeTitle(scene.client)).toBe("Editor");
}

export async function fillCoveredForm(scene: Scene): Promise<void> {
  const behind = async (tool: string, args: object) => {
    const { data, text } = await ok(scene.client, tool, { window: "Form", route: "background", ...args });
    expect(data.route).toBe("background");
    expect(text).not.toContain("took the focus");
    return data;
  };
  await scene.form.send("name old");
  await whileTyping(scene, async () => {
    await behind("type", { target: "Notes", text: "One\ntwo!" });
    await behind("press", { keys: "Backspace shift+x" });
    await behind("click", { target: "Agree" });
    expect(await behind("click", { target: 'button "Count"' })).not.toHaveProperty("nothing_changed");
    const sent = await behind("type", { target: "Name", text: "Añ 日本😀", clear: true, submit: true });
    expect(sent.verification).toBe("verified");
  });
  const filled = { name: "Añ 日本😀", notes: "One\ntwoX", agree: true, count: 1 };
  expect(await scene.form.state()).toMatchObject(filled);
  // What was verified is the text, and not the Enter after it.
  await expect.poll(() => scene.form.state()).toMatchObject({ ...filled, submits: 1 });
}

/** The canvas shows nothing of a click, so the answer must not claim an effect. */
export async function clickCanvas({ client, form }: Scene): Promise<void> {
  const { elements } = (await ok(client, "map", { window: "Form", query: "Canvas", rects: true })).data;
  const at = { x: elements[0].rect.x + 30, y: elements[0].rect.y + 20 };
  const args = { window: "Form", route: "background", ...at, count: 2, modifiers: ["ctrl"] };
  const { data, text } = await ok(client, "click", args);
  expect(data.nothing_changed).toBe(true);
  expect(text).toContain("may have been ignored");
  const presses = (await form.state()).pointer.filter(({ type }) => type !== "move");
  const each = { button: 1, x: 30, y: 20, ctrl: true, shift: false };
  expect(presses).toEqual(["down", "up", "down", "up"].map((type) => ({ type, ...each })));
}

export async function scrollList({ client, form }: Scene): Promise<void> {
  await ok(client, "scroll", { window: "Form", route: "background", target: 'list "Items"' });
  await expect.poll(async () => (await form.state()).scroll).toBeGreaterThan(0);
}

/** With `gentle`, which may not use real input, `auto` does what patterns can't in the background. */
export async function workGently({ form }: Scene, gentle: Connection): Promise<void> {
  await form.send("reset");
  const route = async (tool: string, args: object) => (await ok(gentle, tool, { window: "Form", ...args })).data.route;
  expect(await route("click", { target: "Item 2" })).toBe("background");
  expect(await route("click", { target: 'button "Count"' })).toBe("pattern");
  await route("type", { target: "Name", text: "Ad", submit: true });
  expect(await route("press", { target: "Name", keys: "End a" })).toBe("background");
  await expect.poll(() => form.state()).toMatchObject({ count: 1, item: "Item 2", name: "Ada", submits: 1 });
  expect(await activeTitle(gentle)).toBe("Editor");
}

const click = { window: "Form", target: 'button "Count"', route: "foreground" };

/** While the person types, real input is refused, and a pattern still works. */
export async function holdBack(scene: Scene): Promise<void> {
  const { client, form } = scene;
  await whileTyping(scene, async () => {
    expect(await refused(client, "click", click)).toMatchObject({ code: "busy", delivered: "no" });
    await ok(client, "type", { window: "Form", target: "Name", text: "Ada" });
  });
  expect(await form.state()).toMatchObject({ count: 0, name: "Ada" });
}

/** Real input goes through once the person stops. Our own does not hold it up. */
export async function giveWay(scene: Scene): Promise<void> {
  const { client, form } = scene;
  await holdBack(scene);
  await ok(client, "click", click);
  const progress: string[] = [];
  const again = await client.call("click", click, { onprogress: ({ message }) => progress.push(message) });
  expect(again.isError, again.text).toBe(false);
  expect(progress.join()).not.toContain("person");
  await expect.poll(form.state).toMatchObject({ count: 2 });
}
