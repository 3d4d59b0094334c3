/** Reading a session's history, whose shape MiMo doesn't promise. */
import { z } from "zod";
import { cut } from "../../../streams/text.js";

const PART_CHARS = 1500;
const MESSAGE_CHARS = 3000;

const maybe = <T extends z.ZodType>(schema: T): z.ZodCatch<z.ZodOptional<T>> => schema.optional().catch(undefined);

const part = z.object({ type: maybe(z.string()), text: maybe(z.string()) }).catch({});
const message = z
  .object({
    info: maybe(
      z.object({
        role: maybe(z.string()),
        time: maybe(z.object({ created: maybe(z.number()), completed: maybe(z.number()) })),
        model: maybe(z.object({ providerID: z.string(), modelID: z.string() })),
      }),
    ),
    parts: maybe(z.array(part)),
  })
  .catch({});

export type MimoMessage = z.output<typeof message>;

export function messagesIn(body: unknown): MimoMessage[] {
  return z.array(message).catch([]).parse(body);
}

function modelOf({ info }: MimoMessage): string | undefined {
  return info?.model && `${info.model.providerID}/${info.model.modelID}`;
}

export function lastModel(messages: MimoMessage[]): string | undefined {
  return messages.map(modelOf).findLast((model) => model !== undefined);
}

export function summarise(messages: MimoMessage[], count: number): object[] {
  return messages.slice(-count).map((each) => {
    const texts = (each.parts ?? []).flatMap(({ text }) => (text ? cut(text, PART_CHARS) : []));
    return {
      role: each.info?.role ?? null,
      time: each.info?.time?.created ?? null,
      model: modelOf(each) ?? null,
      text: cut(texts.join("\n"), MESSAGE_CHARS) || null,
    };
  });
}

/** The last thing that the assistant has said from the time `since` on. Its reasoning is no part of that. */
export function answerIn(messages: MimoMessage[], since: number): { text: string; completed: boolean } | undefined {
  return messages
    .filter(({ info }) => info?.role === "assistant" && (info.time?.created ?? 0) >= since)
    .map(({ info, parts = [] }) => ({
      text: parts.flatMap(({ type, text }) => (type === "text" && text ? text : [])).join("\n"),
      completed: info?.time?.completed !== undefined,
    }))
    .findLast(({ text }) => text !== "");
}
