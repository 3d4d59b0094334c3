import type { CallToolResult } from "@modelcontextprotocol/server";
import { DeskError } from "../../../streams/errors.js";
import { safeJson } from "../../../streams/text.js";
import type { Reply } from "./tool.js";

/** Less room for the envelope, so that the whole message stays under 8 MiB. */
export const RESULT_BYTES = 8 * 2 ** 20 - 4096;

/** JSON.stringify escapes a surrogate only where it is alone. Escaped backslashes are matched to be stepped over. */
function mendJson(json: string): string {
  return json.replace(/\\(?:\\|ud[89a-f][0-9a-f]{2})/g, (found) => (found === "\\\\" ? found : "\ufffd"));
}

/** Every result leaves through here: its strings well formed, its size bounded. Throws `invalid` if it is too large. */
export function seal<Result extends object>(result: Result): Result {
  const json = JSON.stringify(result);
  const bytes = Buffer.byteLength(json);
  if (bytes > RESULT_BYTES) {
    const size = `The result is ${(bytes / 2 ** 20).toFixed(1)} MiB, and at most 8 MiB can be sent.`;
    throw new DeskError("invalid", `${size} Ask for less: a lower limit, a smaller image, or one page at a time.`);
  }
  return json.includes("\\ud") ? JSON.parse(mendJson(json)) : result;
}

export function failureReply({ code, message, delivered, data }: DeskError): Reply {
  return { text: mendJson(safeJson({ ok: false, code, message, delivered, ...data })), isError: true };
}

/** A failure has no structured form: first-generation clients would check it against the output schema, and throw. */
export function toResult(reply: Reply, structured: boolean): CallToolResult {
  const blocks = [
    ...(reply.image && reply.text === "" ? [] : [reply.text]),
    ...(reply.image ? [reply.image] : []),
    ...(reply.more ?? []),
  ];
  const content: CallToolResult["content"] = blocks.map((block) =>
    typeof block === "string"
      ? { type: "text", text: block }
      : { type: "image", data: block.data.toString("base64"), mimeType: block.mimeType },
  );
  if (reply.imageFirst) content.reverse();
  if (reply.isError) return seal({ content, isError: true });
  return seal(structured && reply.data ? { content, structuredContent: reply.data() } : { content });
}
