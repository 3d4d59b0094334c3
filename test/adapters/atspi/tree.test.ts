import { expect, it } from "vitest";
import { Tree } from "../../../adapters/atspi/tree.js";

it("leaves children with their new parent when a wrapper that was taken out still lists them", () => {
  const tree = new Tree({ id: "w" }, { id: "root" });
  tree.setChildren("root", ["wrapper"]);
  tree.setChildren("wrapper", ["button"]);
  for (const id of ["wrapper", "button"]) tree.enter(id).asked = true;
  tree.setChildren("root", ["button"]);
  tree.setChildren("wrapper", ["button"]);
  expect(tree.ancestors("button")).toEqual(["root"]);

  tree.setChildren("root", ["wrapper"]);
  tree.setChildren("wrapper", ["button"]);
  expect(tree.ancestors("button")).toEqual(["wrapper", "root"]);
});
