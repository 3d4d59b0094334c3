import type { Observable } from "rxjs";
import type { z } from "zod";
import type { Session } from "../../engine/call/session.js";
import type { ToolCall, ToolCore } from "./call.js";

/** Many hosts give up on a call after a minute, so none waits longer than this. */
export const CALL_S = 55;
/** No task, condition or agent's rule lasts longer than a day. */
export const DAY_S = 86_400;

export interface Image {
  data: Buffer;
  mimeType: string;
}

export interface Reply {
  /** Beside an image it may be empty, and is then left out. */
  text: string;
  /** The fields of the tool's `output`. Called only for a `--structured` connection. */
  data?(): Record<string, unknown>;
  image?: Image;
  /** Further blocks of the result, which follow the text and the image. */
  more?: (string | Image)[];
  /** The image comes before the text. */
  imageFirst?: boolean;
  /** For toolsets with an error shape of their own. `core` tools throw a DeskError instead. */
  isError?: boolean;
}

export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  name: string;
  /** At most 1,024 characters. Defaults go in words, since some hosts drop them from the schema. */
  description: string;
  /** Flat and plain. The server coerces arguments by their declared types, then parses them with this. */
  input: Input;
  /** Arguments that are accepted but not listed. */
  unlisted?: readonly string[];
  /** What to do with an argument that `input` lacks. The default is to refuse it. */
  unknownArguments?: "refuse" | "ignore";
  output?: z.ZodObject;
  /** `changes`: not listed under `--read-only`. `both`: listed, and the scheduler refuses the changing uses. */
  effect: "reads" | "changes" | "both";
  /** It can also run as an MCP task, with this `input`. `seconds` is the longest that it then takes. */
  task?: { input: Input; seconds(args: z.output<Input>): number };
  run(args: z.output<Input>, call: ToolCall): Promise<Reply>;
  /** The toolset's own shape for a failure, bad arguments included. The default is `{ok: false, code, message}`. */
  fail?(error: Error, session: Session): Reply;
}

export function defineTool<Input extends z.ZodObject>(tool: Tool<Input>): Tool {
  return tool;
}

/** The tool with the limits that it has as a task. */
export function asTask(tool: Tool): Tool {
  return tool.task ? { ...tool, input: tool.task.input } : tool;
}

export interface Resource {
  uri: string;
  name: string;
  description: string;
  mimeType: string;
  read(call: ToolCall): Promise<string | Buffer>;
  /** Emits when `read` would give something new. Subscribing keeps up whatever watching that takes. */
  updates?(core: ToolCore): Observable<unknown>;
}

/** The resources whose URIs start as `uriTemplate` does before its first brace. */
export interface Template {
  uriTemplate: string;
  name: string;
  description: string;
  mimeType?: string;
  read(uri: string, call: ToolCall): Promise<{ mimeType: string; content: string | Buffer }>;
}

/** A text that a host offers its user, to send to the model as their message. */
export interface Prompt<Input extends z.ZodObject = z.ZodObject> {
  name: string;
  description: string;
  /** MCP allows only strings as the arguments of a prompt. */
  input: Input;
  text(args: z.output<Input>): string;
}

export function definePrompt<Input extends z.ZodObject>(prompt: Prompt<Input>): Prompt {
  return prompt;
}

/** A connection, for what is listed to it outside any call. */
export type Viewer = Pick<ToolCall, "core" | "session">;

export interface Toolset {
  tools: readonly Tool[];
  resources: readonly Resource[];
  templates?: readonly Template[];
  prompts?: readonly Prompt[];
  /** Gives the prompts that come and go. */
  savedPrompts?(viewer: Viewer): Prompt[];
  /** For the server's `instructions`. All toolsets' together stay under 2 KB. */
  instructions?: string;
}
