/** MCP's own conformance suite and Inspector, against the built product. */
import { execFile } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { type PrivateDesktop, startPrivateDesktop } from "../../../adapters/private-desktop/index.js";
import { CLI, type Product, startProduct } from "../../support/product.js";
import { cached } from "../../support/wine/cache.js";
import { AUTHORIZED, type Http, startHttp, TOKEN } from "../http/rig.js";

const run = promisify(execFile);
const MANIFESTS = fileURLToPath(new URL("official", import.meta.url));

/** All that need neither the suite's own test tools, prompts or resources, nor a capability that we don't declare. */
const SCENARIOS = {
  "2025-11-25": [
    "server-initialize",
    "server-session-lifecycle",
    "ping",
    "tools-list",
    "resources-list",
    "server-sse-multiple-streams",
    "dns-rebinding-protection",
  ],
  "2026-07-28": [
    "server-stateless",
    "tools-list",
    "resources-list",
    "sep-2164-resource-not-found",
    "server-sse-multiple-streams",
    "dns-rebinding-protection",
    "http-header-validation",
    "caching",
  ],
};

/** Checks inside those scenarios that do need one of them. */
const NOT_APPLICABLE = [
  "sep-2575-server-rejects-undeclared-capability",
  "sep-2575-missing-capability-http-400",
  "sep-2549-prompts-list-caching-hints",
];

let desktop: PrivateDesktop;
let product: Product;
let http: Http;
let tools: string;
let node22: string;
let front: string;

/** The suite can send no token, so this adds it. Every other header passes as it is. */
const proxy = createServer((incoming, outgoing) => {
  const options = { method: incoming.method, headers: { ...incoming.headers, ...AUTHORIZED }, agent: false };
  const onward = request(http.url, options, (answer) => {
    outgoing.writeHead(answer.statusCode as number, answer.headers).flushHeaders();
    answer.on("error", () => outgoing.destroy()).pipe(outgoing);
  });
  incoming.pipe(onward.on("error", () => outgoing.destroy()));
  outgoing.on("close", () => onward.destroy());
});

function installTools() {
  return cached("mcp-tools", [readFileSync(join(MANIFESTS, "package-lock.json"), "utf8")], async (cwd) => {
    for (const file of ["package.json", "package-lock.json"]) copyFileSync(join(MANIFESTS, file), join(cwd, file));
    await run("npm", ["ci", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix", cwd], { cwd });
  });
}

/** Both tools ask for Node 22, and the suite does not load on 20. */
async function findNode22() {
  if (Number.parseInt(process.versions.node, 10) >= 22) return process.execPath;
  const create = (dir: string) =>
    run("micromamba", ["create", "-y", "-p", join(dir, "env"), "-c", "conda-forge", "nodejs=22"]);
  return join(await cached("mcp-node", ["22"], create), "env", "bin", "node");
}

beforeAll(async () => {
  [tools, node22] = await Promise.all([installTools(), findNode22()]);
  desktop = await startPrivateDesktop();
  product = await startProduct({ env: desktop.env });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  front = `127.0.0.1:${(proxy.address() as AddressInfo).port}`;
  http = await startHttp(product, ["--structured"], { MCP_ALLOWED_HOSTS: front });
});
afterAll(async () => {
  proxy.close().closeAllConnections();
  await product?.stop();
  await desktop?.stop();
});

describe.each(Object.entries(SCENARIOS))("the conformance suite for %s", (version, names) => {
  let results: string;
  beforeAll(async () => {
    results = mkdtempSync(join(product.home, "results-"));
    const suite = join(tools, "node_modules/@modelcontextprotocol/conformance/dist/index.js");
    const args = ["server", "--url", `http://${front}/mcp`, "--suite", "all", "--spec-version", version, "-o", results];
    // It exits 1 for the scenarios that don't apply, so its reports decide.
    await run(node22, [suite, ...args]).catch(() => {});
  });

  it.each(names)("passes %s", (name) => {
    const folder = readdirSync(results).find((each) => new RegExp(`^server-${name}-\\d`).test(each));
    const report = readFileSync(join(results, String(folder), "checks.json"), "utf8");
    const checks: { id: string; status: string; errorMessage?: string }[] = JSON.parse(report);
    const faults = checks.filter(({ id, status }) => /FAILURE|WARNING/.test(status) && !NOT_APPLICABLE.includes(id));
    expect(faults.map(({ id, errorMessage }) => `${id}: ${errorMessage}`)).toEqual([]);
    expect(checks.map(({ status }) => status)).toContain("SUCCESS");
  });
});

it.each(["legacy", "modern"])("passes the Inspector's strict listing and a call, in the %s era", async (era) => {
  const direct = await startHttp(product, ["--structured"]);
  const inspect = async (...args: string[]) => {
    const inspector = join(tools, "node_modules/.bin/mcp-inspector");
    const env = { PATH: `${dirname(node22)}:${process.env.PATH}`, HOME: product.home };
    return run(node22, [inspector, "--cli", ...args, "--protocol-era", era], { env });
  };
  const [listing, call] = await Promise.all([
    inspect(direct.url.href, "--header", `Authorization: Bearer ${TOKEN}`, "--method", "tools/list", "--strict"),
    inspect(
      process.execPath,
      CLI,
      "serve",
      "-e",
      `DESKWATCH_HOME=${product.home}`,
      "--method",
      "tools/call",
      "--tool-name",
      "status",
    ),
  ]);
  expect(JSON.parse(listing.stdout).tools).toContainEqual(expect.objectContaining({ name: "map" }));
  expect(listing.stderr).toBe("");
  expect(JSON.parse(call.stdout).content[0].text).toContain(`pid ${product.daemonPid()},`);
});
