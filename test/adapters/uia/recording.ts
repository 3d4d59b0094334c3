/**
 * Loads a tree into the test server from text. Each line is an element, two spaces deeper than its parent:
 *
 *     Edit "Town" FrameworkId="WPF" IsKeyboardFocusable Value ValueValue="Oslo" @town
 *
 * After the control type and the name come properties, with their values in JSON. A word alone is a property that is true,
 * or a pattern that the element has. `@town` is what a test calls it. An element without a FrameworkId has its parent's.
 */
import { type ControlType, PROPERTY, TYPE } from "../../../adapters/uia/com/ids.js";
import type { Properties, Server } from "./server.js";

const LINE = /^( *)(\w+) ("(?:[^"\\]|\\.)*")(.*)$/;
const FIELD = /(@?\w+)(?:=("(?:[^"\\]|\\.)*"|\S+))?/g;

/** Gives the elements' numbers by their keys. */
export async function loadTree(server: Server, window: number, text: string): Promise<Record<string, number>> {
  const numbers: Record<string, number> = {};
  const commands: string[] = [];
  const open: { node: number; framework?: Properties["FrameworkId"] }[] = [{ node: window }];
  const lines = text.split("\n").filter((line) => !/^\s*(#|$)/.test(line));
  const margin = lines[0].search(/\S/);
  for (const line of lines) {
    const [, indent, type, name, rest] = LINE.exec(line.slice(margin)) ?? [];
    const parent = type in TYPE && open[indent.length / 2];
    if (!parent) throw new Error(`This line is no element of the tree: ${line}`);
    const fields = [...rest.matchAll(FIELD)];
    const properties: Properties = parent.framework === undefined ? {} : { FrameworkId: parent.framework };
    for (const [, word, value] of fields.filter(([field]) => !field.startsWith("@"))) {
      const pattern = `Is${word}PatternAvailable`;
      properties[value === undefined && pattern in PROPERTY ? pattern : word] = JSON.parse(value ?? "true");
    }
    const { node, lines: own } = server.adding(parent.node, type as ControlType, JSON.parse(name), properties);
    commands.push(...own);
    for (const [field] of fields) if (field.startsWith("@")) numbers[field.slice(1)] = node;
    open.splice(indent.length / 2 + 1, open.length, { node, framework: properties.FrameworkId });
  }
  await server.send(...commands);
  return numbers;
}
