/** Workspaces for tests, and VISTA's results. */
import { cpSync, mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect } from "vitest";
import type { Connection } from "./product.js";

const SAMPLE = new URL("../fixtures/archive-v1", import.meta.url);

export const sessionIn = (workspace: string, id: string) => join(workspace, ".agents", "vista-desktop", "sessions", id);

/** A config that lets clients have the workspaces of `useWorkspaces`. */
export const ALLOW_WORKSPACES = { workspace_roots: [tmpdir()] };

/** Gives a maker of empty workspaces, which are removed after the file's tests. */
export function useWorkspaces(): () => string {
  const top = realpathSync(mkdtempSync(join(tmpdir(), "deskwatch Проба-")));
  afterAll(() => rmSync(top, { recursive: true, force: true, maxRetries: 10 }));
  return () => mkdtempSync(join(top, "task "));
}

/** Copies the sample archive in as the session `sample`, and gives its folder. */
export function addSample(workspace: string): string {
  cpSync(SAMPLE, sessionIn(workspace, "sample"), { recursive: true });
  return sessionIn(workspace, "sample");
}

/** As strictly as VISTA reads: every line must be JSON, and Python splits lines at more than line feeds. */
export function recordsIn(file: string) {
  const lines = readFileSync(file, "utf8").split(/\r\n|[\n\r\x85\u2028\u2029]/);
  expect(lines.pop()).toBe("");
  return lines.map((line) => JSON.parse(line));
}

/** Calls a tool that must succeed, and gives its blocks in order: JSON parsed, images as `{mimeType, data}`. */
export async function blocks(client: Connection, name: string, args: Record<string, unknown> = {}) {
  const { content, isError } = await client.callTool({ name, arguments: args });
  expect(isError, `${name}: ${content[0].text}`).toBeFalsy();
  return content.map((block) =>
    block.type === "text"
      ? JSON.parse(block.text)
      : { mimeType: block.mimeType, data: Buffer.from(block.data, "base64") },
  );
}

export const ask = async (...call: Parameters<typeof blocks>) => (await blocks(...call))[0];

/** Calls a tool that must fail, and gives its plain text. */
export async function complaint(client: Connection, name: string, args: Record<string, unknown> = {}) {
  const { text, isError } = await client.call(name, args);
  expect(isError, `${name} succeeded: ${text}`).toBe(true);
  return text;
}
