import type { Toolset } from "../kit/tool.js";
import { compareFrames, inspect, readPixels } from "./pictures.js";
import { configureSession, history, memoryNotes, recall, remember, sessions } from "./records.js";

export const memoryToolset: Toolset = {
  tools: [configureSession, inspect, readPixels, history, sessions, memoryNotes, remember, recall, compareFrames],
  resources: [],
  instructions:
    "For a long task, first call configure_session with the task's folder: each screenshot and action is then archived as a turn. " +
    "remember what you verified. After losing context, use sessions, recall, history, memory_notes and inspect.",
};
