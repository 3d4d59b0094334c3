import { expect, it } from "vitest";
import { storedName } from "../../../src/tools/automate/names.js";

it.each(["CON", "nul", "Aux.backup", "com1", "LPT²", "prn .old"])(
  "refuses %j, which Windows takes for a device",
  (name) => {
    expect(storedName.safeParse(name).error?.message).toContain("device");
  },
);

it.each(["contacts", "null", "com10", "my con", "Rechnung 2.0", "发票"])("takes %j", (name) => {
  expect(storedName.parse(name)).toBe(name);
});
