import { expect, it } from "vitest";
import { focusIsDrawn } from "../../../src/engine/pixels/blind.js";
import { Tree } from "../../../streams/mirror/tree.js";

function windowWith(focused: string, beside: string) {
  let serial = 0;
  const tree = new Tree("root", () => `e${++serial}`);
  const node = (id, role, children = [], states = []) => ({ id, role, name: "", children, states, actions: [] });
  const pane = { ...node("pane", "group", ["a", "b"]), name: "Icon view" };
  const nodes = [node("root", "window", ["pane"]), pane, node("a", focused, [], ["focused"]), node("b", beside)];
  tree.apply({ nodes, gone: [] });
  return { tree, view: tree.view() };
}

it("takes an empty container that has the focus and scrolls for one that draws its items itself", () => {
  expect(focusIsDrawn(windowWith("group", "scrollbar"))).toBe(true);
  expect(focusIsDrawn(windowWith("group", "button"))).toBe(false);
  expect(focusIsDrawn(windowWith("textbox", "scrollbar"))).toBe(false);
});
