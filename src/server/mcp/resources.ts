/** Resources, their templates, and prompts. */
import { ProtocolError, ProtocolErrorCode, ResourceNotFoundError, type Server } from "@modelcontextprotocol/server";
import { messageOf } from "../../../streams/errors.js";
import { quote } from "../../../streams/text.js";
import { plainSchema } from "../../base/values/json-schema.js";
import { parseArguments } from "../../tools/kit/arguments.js";
import { seal } from "../../tools/kit/result.js";
import type { Prompt, Template } from "../../tools/kit/tool.js";
import type { Catalog } from "../../tools/toolsets.js";
import type { Calls } from "./calls.js";
import type { Connection } from "./connection.js";
import type { Subscriptions } from "./subscriptions.js";

function readerOf({ resources, templates }: Catalog, uri: string): Template["read"] {
  const resource = resources.get(uri);
  if (resource) return async (_, call) => ({ mimeType: resource.mimeType, content: await resource.read(call) });
  const template = templates.find(({ uriTemplate }) => uri.startsWith(uriTemplate.replace(/\{.*/, "")));
  if (template) return template.read;
  const known = [...resources.keys(), ...templates.map(({ uriTemplate }) => uriTemplate)].join(", ");
  throw new ResourceNotFoundError(uri, `There is no resource ${quote(uri)}. There are: ${known}.`);
}

export function serveResources(server: Server, catalog: Catalog, calls: Calls, subscriptions: Subscriptions): void {
  server.setRequestHandler("resources/list", () => ({
    resources: [...catalog.resources.values()].map(({ read: _, updates: __, ...listed }) => listed),
  }));
  server.setRequestHandler("resources/templates/list", () => ({
    resourceTemplates: catalog.templates.map(({ read: _, ...listed }) => listed),
  }));
  server.setRequestHandler("resources/read", async ({ params: { uri } }, context) => {
    const read = readerOf(catalog, uri);
    try {
      const { mimeType, content } = await calls.run(context, (call) => read(uri, call));
      const body = typeof content === "string" ? { text: content } : { blob: content.toString("base64") };
      return seal({ contents: [{ uri, mimeType, ...body }] });
    } catch (thrown) {
      const { code, message } = calls.explain(thrown);
      if (code === "not_found" && !catalog.resources.has(uri))
        throw new ResourceNotFoundError(uri, message.toWellFormed());
      throw new ProtocolError(ProtocolErrorCode.InternalError, message.toWellFormed(), { code });
    }
  });
  server.setRequestHandler("resources/subscribe", ({ params: { uri } }) => {
    readerOf(catalog, uri);
    if (!catalog.resources.get(uri)?.updates) {
      throw new ProtocolError(
        ProtocolErrorCode.InvalidParams,
        `${quote(uri)} sends no updates. Read it again instead.`,
      );
    }
    subscriptions.hold(uri, [uri]);
    return {};
  });
  server.setRequestHandler("resources/unsubscribe", ({ params: { uri } }) => {
    subscriptions.release(uri);
    return {};
  });
}

export function servePrompts(server: Server, connection: Connection): void {
  const { catalog } = connection;
  const current = (): Prompt[] => [...catalog.prompts, ...(catalog.savedPrompts?.(connection) ?? [])];
  server.setRequestHandler("prompts/list", () => ({
    prompts: current().map(({ name, description, input }) => {
      const { properties = {}, required = [] } = plainSchema(input);
      const listed = Object.entries(properties).map(([key, schema]) => ({
        name: key,
        description: schema.description,
        required: required.includes(key),
      }));
      return { name, description, arguments: listed };
    }),
  }));
  server.setRequestHandler("prompts/get", ({ params }) => {
    try {
      const prompts = current();
      const prompt = prompts.find(({ name }) => name === params.name);
      const known = prompts.map(({ name }) => name).join(", ");
      if (!prompt) throw new Error(`There is no prompt ${quote(params.name, 60)}. There are: ${known}.`);
      const args = parseArguments({ ...prompt, effect: "reads", unknownArguments: "ignore" }, params.arguments);
      const content = { type: "text" as const, text: prompt.text(args) };
      return seal({ description: prompt.description, messages: [{ role: "user" as const, content }] });
    } catch (error) {
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, messageOf(error));
    }
  });
}
