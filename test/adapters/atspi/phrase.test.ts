import { expect, it } from "vitest";
import { selectText } from "../../../adapters/atspi/phrase.js";
import { EMBEDDED } from "../../../adapters/atspi/spans.js";
import { including, R, S } from "../../../adapters/atspi/vocabulary.js";

/** An editable element that takes any selection. */
const field = (name: string, text: string, children: unknown[] = []) => ({
  profile: { misreportsSelection: true },
  basics: async () => ({ role: R.text, name, states: including([0, 0], S.editable) }),
  children: async () => children,
  get: async () => text.length,
  textUpTo: async () => text,
  call: async () => 0,
  request: async () => true,
});

it.each([
  ["City", true],
  ["API key", false],
])("looks for a phrase in a field %j inside a rich editor: %s", async (name, isFound) => {
  const editor = field("Body", `Fill in ${EMBEDDED}`, [field(name, "sk-private")]);
  expect(await selectText(editor as never, "sk-p", false)).toBe(isFound);
});
