/** The four model APIs that the hosts speak: what a request shows the model, and how an answer is streamed. */

// biome-ignore lint/suspicious/noExplicitAny: a request is whatever the host sent, and the checks say what it lacks
export type Json = any;

export interface OfferedTool {
  name: string;
  /** Codex groups a server's tools under this name. */
  namespace?: string;
  description: string;
  schema: Json;
}

/** A text, or a picture in base64. */
export type Part = { text: string } | { image: string };

export type Answer = { text: string } | { tool: OfferedTool; args: object | string; id: string };

export interface Dialect {
  /** The path of a request for a streamed answer. */
  path: RegExp;
  tools(body: Json): OfferedTool[];
  /** What has been added to the conversation since the model last spoke. */
  news(body: Json): Part[];
  events(answer: Answer): Json[];
}

const after = (items: Json[], isModel: (item: Json) => boolean): Json[] =>
  items.slice(items.findLastIndex(isModel) + 1);

const fromDataUrl = (url: string): Part => ({ image: url.slice(url.indexOf(",") + 1) });

/** Anthropic and OpenAI both nest blocks, and differ in their names. */
function partsOf(block: Json): Part[] {
  if (typeof block === "string") return [{ text: block }];
  if (Array.isArray(block)) return block.flatMap(partsOf);
  if (!block) return [];
  if (block.type === "image") return [{ image: block.source.data }];
  if (block.image_url) return [fromDataUrl(block.image_url.url ?? block.image_url)];
  return partsOf(block.text ?? block.content ?? block.output);
}

export const messages: Dialect = {
  path: /\/messages$/,
  tools: ({ tools = [] }) => tools.map((tool: Json) => ({ ...tool, schema: tool.input_schema })),
  news: (body) => partsOf(after(body.messages, ({ role }) => role === "assistant")),
  events(answer) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const message = { id: `msg_${crypto.randomUUID()}`, type: "message", role: "assistant", content: [], usage };
    const [block, delta, stop] =
      "text" in answer
        ? [{ type: "text", text: "" }, { type: "text_delta", text: answer.text }, "end_turn"]
        : [
            { type: "tool_use", id: answer.id, name: answer.tool.name, input: {} },
            { type: "input_json_delta", partial_json: JSON.stringify(answer.args) },
            "tool_use",
          ];
    return [
      { type: "message_start", message: { ...message, model: "stand-in" } },
      { type: "content_block_start", index: 0, content_block: block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: stop }, usage },
      { type: "message_stop" },
    ];
  },
};

function responseItem(answer: Answer): Json {
  if ("text" in answer)
    return { type: "message", role: "assistant", content: [{ type: "output_text", text: answer.text }] };
  const { id, tool, args } = answer;
  const call = { call_id: id, name: tool.name, namespace: tool.namespace };
  return typeof args === "string"
    ? { ...call, type: "custom_tool_call", input: args }
    : { ...call, type: "function_call", arguments: JSON.stringify(args) };
}

export const responses: Dialect = {
  path: /\/responses$/,
  // For Codex's own models the tools are an item of the input.
  tools: (body) =>
    [body, ...body.input]
      .flatMap(({ tools = [] }) => tools)
      .flatMap((entry: Json) =>
        (entry.tools ?? [entry]).map((tool: Json) => ({
          name: tool.name ?? tool.type,
          namespace: entry.tools && entry.name,
          description: tool.description,
          schema: tool.parameters,
        })),
      ),
  news: (body) => partsOf(after(body.input, ({ role, type }) => role === "assistant" || /_call$/.test(type))),
  events(answer) {
    const response = { id: `resp_${crypto.randomUUID()}` };
    return [
      { type: "response.created", response },
      { type: "response.output_item.done", item: responseItem(answer) },
      { type: "response.completed", response },
    ];
  },
};

export const chat: Dialect = {
  path: /\/chat\/completions$/,
  tools: ({ tools = [] }) => tools.map((tool: Json) => ({ ...tool.function, schema: tool.function.parameters })),
  news: (body) => partsOf(after(body.messages, ({ role }) => role === "assistant")),
  events(answer) {
    if ("text" in answer) return [{ choices: [{ index: 0, delta: { content: answer.text }, finish_reason: "stop" }] }];
    const called = { name: answer.tool.name, arguments: JSON.stringify(answer.args) };
    const delta = { tool_calls: [{ index: 0, id: answer.id, type: "function", function: called }] };
    return [{ choices: [{ index: 0, delta, finish_reason: "tool_calls" }] }];
  },
};

function geminiParts({ text, inlineData, functionResponse }: Json): Part[] {
  if (inlineData) return [{ image: inlineData.data }];
  if (!functionResponse) return partsOf(text);
  const { response, parts = [] } = functionResponse;
  return [...partsOf(response.output ?? response.error), ...parts.flatMap(geminiParts)];
}

export const gemini: Dialect = {
  path: /:streamGenerateContent$/,
  tools: ({ tools = [] }) =>
    tools
      .flatMap(({ functionDeclarations = [] }) => functionDeclarations)
      .map((tool: Json) => ({ ...tool, schema: tool.parametersJsonSchema })),
  news: (body) =>
    after(body.contents, ({ role }) => role === "model").flatMap(({ parts }) => parts.flatMap(geminiParts)),
  events(answer) {
    const part = "text" in answer ? answer : { functionCall: { name: answer.tool.name, args: answer.args } };
    return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
  },
};
