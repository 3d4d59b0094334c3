import type { IncomingMessage } from "node:http";

/** An HTTP message's body as text. Undefined as soon as `fits` refuses a size that it is known to reach, with the rest left unread. */
export async function readBody(
  message: IncomingMessage,
  fits: (bytes: number) => boolean,
): Promise<string | undefined> {
  if (!fits(Number(message.headers["content-length"] ?? 0))) return undefined;
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of message.iterator({ destroyOnReturn: false })) {
    bytes += chunk.length;
    if (!fits(bytes)) return undefined;
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}
