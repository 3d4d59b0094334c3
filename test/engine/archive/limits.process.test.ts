/** Where a client may have its archive, and when nothing is written to it. */
import { mkdirSync, readdirSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join, parse } from "node:path";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { addSample, ask, complaint, useWorkspaces } from "../../support/archive.js";
import { type Product, startProduct } from "../../support/product.js";

const newWorkspace = useWorkspaces();
const allowed = newWorkspace();
let product: Product;
beforeAll(async () => {
  product = await startProduct({ config: { tools: "memory", workspace_roots: [allowed] } });
});
afterAll(() => product.stop());

const filesIn = (dir: string) =>
  readdirSync(dir, { recursive: true }).map((name) => [name, statSync(join(dir, name)).mtimeMs]);

/** Gives a function that binds a workspace, and says whether that was allowed. */
async function hostIn(cwd: string, roots: string[], env = {}) {
  const client = new Client({ name: "test", version: "0" }, { capabilities: { roots: {} } });
  client.setRequestHandler(ListRootsRequestSchema, () => ({
    roots: roots.map((root) => ({ uri: `${pathToFileURL(root)}` })),
  }));
  await client.connect(new StdioClientTransport({ ...product.server([], env), cwd }));
  onTestFinished(() => client.close());
  return async (workspace: string) => {
    const { isError, content } = await client.callTool({ name: "configure_session", arguments: { workspace } });
    if (isError) expect(content[0].text).toContain("workspace_roots");
    return !isError;
  };
}

it("binds a workspace only below the client's folder, its roots or the config's, also through links", async () => {
  const [cwd, root, named, outside] = Array.from({ length: 4 }, newWorkspace);
  const bind = await hostIn(cwd, [root], {
    MCP_FILE_ROOTS: JSON.stringify([named]),
    DESKWATCH_WORKSPACE_ROOTS: outside,
  });
  for (const folder of [join(cwd, "below"), `${cwd} too`]) mkdirSync(folder);
  symlinkSync(outside, join(cwd, "out"), "junction");
  symlinkSync(cwd, join(outside, "in"), "junction");
  for (const path of [cwd, join(cwd, "below"), join(outside, "in"), root, named, allowed])
    expect(await bind(path), path).toBe(true);
  for (const path of [outside, join(cwd, "out"), `${cwd}/..`, `${cwd} too`]) expect(await bind(path), path).toBe(false);
  expect(await (await hostIn(parse(cwd).root, []))(outside)).toBe(false);
  expect(readdirSync(outside)).toEqual(["in"]);
});

it("lets a read-only connection read an archive, and writes nothing", async () => {
  const workspace = newWorkspace();
  rmSync(join(addSample(workspace), "WORKING.md"));
  const before = filesIn(workspace);
  const reader = await product.connect({ args: ["--read-only", "--workspace", workspace] });
  expect((await ask(reader, "sessions")).sessions).toEqual(["sample"]);
  expect((await ask(reader, "history")).events).toEqual([]);
  expect(await ask(reader, "configure_session", { workspace, session_id: "sample", resume: true })).toMatchObject({
    next_turn: 3,
    not_archived: expect.stringContaining("read-only"),
  });
  expect((await ask(reader, "history")).events).toHaveLength(3);
  expect(await complaint(reader, "memory_notes", { name: "GUIDE", content: "x" })).toContain("read-only");
  expect(await complaint(reader, "remember", { summary: "x", turns: [0] })).toContain("read-only");
  expect(filesIn(workspace)).toEqual(before);
});

it("writes nothing during a pause, and goes on after it, also with the next daemon", async () => {
  const [early, late] = [newWorkspace(), newWorkspace()];
  const clients = [await product.connect({ args: ["--workspace", early] })];
  await product.cli(["pause"]);
  const before = filesIn(early);
  clients.push(await product.connect({ args: ["--workspace", late] }));
  const note = { name: "WORKING", content: "Next" };
  await product.cli(["stop"]);
  for (const client of clients) expect(await complaint(client, "memory_notes", note)).toContain("paused");
  expect([filesIn(early), filesIn(late)]).toEqual([before, []]);
  await product.cli(["resume"]);
  for (const client of clients) expect(await ask(client, "memory_notes", note)).toMatchObject({ content: "Next" });
});
