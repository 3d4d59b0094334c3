/** Each restates its arguments as a request. */
import { z } from "zod";
import { safeJson as q } from "../../../../streams/text.js";
import { definePrompt, type Prompt } from "../../kit/tool.js";
import { string } from "./values.js";

const windowTitle = string.describe("The window's title.");

export const prompts: Prompt[] = [
  definePrompt({
    name: "findWindow",
    description: "Find a window, and activate, close, minimize or maximize it.",
    input: z.object({
      windowTitle,
      action: z.enum(["activate", "close", "minimize", "maximize"]).describe("activate, close, minimize or maximize."),
    }),
    text: (args) => `Look for the window ${q(args.windowTitle)}, and ${args.action} it.`,
  }),
  definePrompt({
    name: "windowInfo",
    description: "Describe a window.",
    input: z.object({ windowTitle }),
    text: (args) => `Tell me about the window ${q(args.windowTitle)}: its handle, place, size and text.`,
  }),
  definePrompt({
    name: "fillForm",
    description: "Fill in a form.",
    input: z.object({ windowTitle, formFields: string.describe("The fields and their values.") }),
    text: (args) =>
      `In the window ${q(args.windowTitle)}, enter these values, then read them back:\n${args.formFields}`,
  }),
  definePrompt({
    name: "submitForm",
    description: "Send a form off.",
    input: z.object({ windowTitle, submitButtonText: string.describe("The text on its button.") }),
    text: (args) =>
      `Send off the form in the window ${q(args.windowTitle)} with its button ${q(args.submitButtonText)}.`,
  }),
  definePrompt({
    name: "automateTask",
    description: "Repeat a task.",
    input: z.object({
      taskDescription: string.describe("What to do."),
      repetitions: string.describe("How many times."),
    }),
    text: (args) => `Carry out this task on the desktop ${args.repetitions} times:\n${args.taskDescription}`,
  }),
  definePrompt({
    name: "monitorWindow",
    description: "Watch a window until something holds.",
    input: z.object({ windowTitle, condition: string.describe("What to wait for.") }),
    text: (args) => `Keep an eye on the window ${q(args.windowTitle)}, and tell me once this holds:\n${args.condition}`,
  }),
  definePrompt({
    name: "takeScreenshot",
    description: "Take a screenshot.",
    input: z.object({
      target: z.enum(["fullscreen", "window", "region"]).describe("fullscreen, window or region."),
      windowTitle: windowTitle.optional(),
    }),
    text({ target, windowTitle: title }) {
      const window = title === undefined ? "the active window" : `the window ${q(title)}`;
      return `Show me a screenshot of ${{ fullscreen: "the whole desktop", window, region: "a region of the desktop" }[target]}.`;
    },
  }),
];
