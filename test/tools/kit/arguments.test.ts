import { describe, expect, it } from "vitest";
import { z } from "zod";
import { parseArguments } from "../../../src/tools/kit/arguments.js";
import type { Tool } from "../../../src/tools/kit/tool.js";

const tool: Tool = {
  name: "probe",
  description: "",
  effect: "changes",
  unlisted: ["prefer_invoke"],
  input: z.object({
    window: z.string().optional(),
    text: z.string().optional(),
    limit: z.int().min(1).default(200),
    timeout_s: z.number().optional(),
    clear: z.boolean().optional(),
    button: z.enum(["left", "right"]).optional(),
    region: z.array(z.number()).length(4).optional(),
    args: z.array(z.string()).optional(),
    via: z.array(z.object({ x: z.number(), y: z.number() })).optional(),
    steps: z.array(z.looseObject({ tool: z.string() })).optional(),
    prefer_invoke: z.boolean().optional(),
  }),
  run: async () => ({ text: "" }),
};

describe("parseArguments", () => {
  it.each([
    [null, {}],
    ['{"limit": "5"}', { limit: 5 }],
    [
      { limit: "5", timeout_s: " 0.5 " },
      { limit: 5, timeout_s: 0.5 },
    ],
    [{ clear: "false" }, { clear: false }],
    [{ clear: "True" }, { clear: true }],
    [{ window: "", limit: "", clear: "", region: "", button: "" }, {}],
    [{ window: null, limit: null, text: null, unheard_of: null }, {}],
    [{ text: "007" }, { text: "007" }],
    [{ text: "" }, { text: "" }],
    [{ text: ' ["a"] ' }, { text: ' ["a"] ' }],
    [{ window: 4194311 }, { window: "4194311" }],
    [{ button: "Right" }, { button: "right" }],
    [{ region: "[0,0,80,60]" }, { region: [0, 0, 80, 60] }],
    [{ region: "-5, 0, 80, 60" }, { region: [-5, 0, 80, 60] }],
    [{ args: "a, b" }, { args: ["a, b"] }],
    [{ args: ["", 7] }, { args: ["", "7"] }],
    [{ via: '[{"x": "1", "y": 2}]' }, { via: [{ x: 1, y: 2 }] }],
    [{ steps: ['{"tool": "type", "text": ""}'] }, { steps: [{ tool: "type", text: "" }] }],
    [{ wait_for_previous: true, prefer_invoke: "true" }, { prefer_invoke: true }],
  ])("understands %j", (raw, parsed) => {
    expect(parseArguments(tool, raw)).toEqual({ limit: 200, ...parsed });
  });

  it.each([
    [{ timeout: 3 }, 'no argument "timeout". Did you mean "timeout_s"?'],
    [{ windw: "a" }, 'Did you mean "window"?'],
    [JSON.parse('{"__proto__": {"limit": 1}}'), 'no argument "__proto__"'],
    [{ limit: "0x10" }, "limit: expected number"],
    [{ limit: 0 }, "limit: Too small"],
    [{ clear: "maybe" }, "clear: expected boolean"],
    [{ button: "middle" }, '"left"|"right"'],
    [{ region: "[0,0" }, "region: expected array"],
    [{ via: [{ x: 1 }] }, "via[0].y is required"],
    [[1], "must be an object"],
  ])("refuses %j, with nothing delivered", (raw, cause) => {
    const refusal = { code: "invalid", delivered: "no", message: expect.stringContaining(cause) };
    expect(() => parseArguments(tool, raw)).toThrow(expect.objectContaining(refusal));
  });

  it("never repeats a value", () => {
    expect(() => parseArguments(tool, { limit: "hunter2" })).toThrow(/^(?!.*hunter2)/);
  });

  it("drops unknown arguments for a tool that says so, and leaves the caller's object alone", () => {
    const raw = { other: 1 };
    expect(parseArguments({ ...tool, unknownArguments: "ignore" }, raw)).toEqual({ limit: 200 });
    expect(raw).toEqual({ other: 1 });
  });
});
