import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { type ParseError, parse } from "jsonc-parser";
import { getStaticTOMLValue, parseTOML } from "toml-eslint-parser";
import { afterAll, describe, expect, it } from "vitest";
import { HostFile } from "../../../src/cli/install/host-file.js";
import { type Host, knownHosts } from "../../../src/cli/install/hosts.js";

const top = fs.mkdtempSync(join(tmpdir(), "deskwatch Проба-"));
afterAll(() => fs.rmSync(top, { recursive: true }));

const hosts = knownHosts({ HOME: top, USERPROFILE: top });
const named = (name: string) => hosts.find((host) => host.name === name) as Host;
const SERVER = { command: 'C:\\Program Files\\"日本"\\node.exe', args: ["a & $b/main.js", "serve"] };
const OTHER_SERVER = { ...SERVER, args: ["main.js", "serve", "--read-only"], env: { DESKWATCH_HOME: "/x" } };
const CONTAINERS: Record<string, string> = { mimo: "mcp", opencode: "mcp", vscode: "servers", codex: "mcp_servers" };

function site(host: Host, text?: string) {
  const dir = fs.mkdtempSync(join(top, "site-"));
  const path = join(dir, "a", "b", "config");
  const write = (content: string | Buffer) => {
    fs.mkdirSync(join(dir, "a", "b"), { recursive: true });
    fs.writeFileSync(path, content);
  };
  if (text !== undefined) write(text);
  const open = () => new HostFile(host, path, join(top, "state"));
  return { dir, path, open, write, read: () => fs.readFileSync(path, "utf8") };
}

function settingsIn(host: Host, text: string, allowTrailingComma = true) {
  const bare = text.replace(/^\ufeff/, "");
  if (host.name === "codex") return getStaticTOMLValue(parseTOML(bare));
  const errors: ParseError[] = [];
  const value = parse(bare, errors, { allowTrailingComma, allowEmptyContent: true });
  expect(errors, text).toEqual([]);
  return value ?? {};
}

function samples(host: Host): Record<string, string> {
  const key = CONTAINERS[host.name] ?? "mcpServers";
  const blank = { empty: "", "only a BOM": "\ufeff", "only space": " \n" };
  const plain =
    host.name === "codex"
      ? `# mine\nmodel = "o" # why\n\n[${key}.other]\ncommand = "x"\n\n# last\n[tui]\ntext = """\n[${key}.deskwatch]\n"""\n`
      : `// mine\n{\n    "theme": "é", // why\n    "${key}": { // servers\n        /* the other */\n        "other": { "command": "x" }\n    }\n}\n`;
  const saved = { plain, "BOM and CRLF": `\ufeff${plain.replaceAll("\n", "\r\n")}`, "no last line end": plain.trim() };
  if (host.name === "codex") {
    const tables = { "an empty table": `[${key}]\n`, inline: `[${key}]\nother = { command = "x" }`, comment: "# mine" };
    return { ...blank, ...saved, ...tables, "dotted keys": `${key}.other.command = "x"\n` };
  }
  return {
    ...blank,
    ...saved,
    "trailing commas": `{\n\t"${key}": {\n\t\t"other": {},\n\t},\n}`,
    "one line": `{"a":1,"${key}":{"other":{}}}`,
    "no servers": '{\n  "a": 1\n}\n',
    "empty servers": `{\n  "${key}": {}\n}\n`,
    "empty servers on two lines": `{\n  "${key}": {\n  }\n}\n`,
    "an empty object": "{}",
    comment: "// mine",
    "a comment across lines": `{ /* a\n b */ "${key}": { /* c */ } }`,
  };
}

describe.each(hosts)("$name", (host) => {
  const key = CONTAINERS[host.name] ?? "mcpServers";

  it.each(Object.entries(samples(host)))("adds only its entry, and takes it back: %s", (name, text) => {
    const { open, read } = site(host, text);
    const before = settingsIn(host, text);
    for (const server of [SERVER, OTHER_SERVER]) {
      const previous = read();
      open().register(host.entry(server));
      const servers = { ...before[key], deskwatch: host.entry(server) };
      expect(settingsIn(host, read(), name === "trailing commas")).toEqual({ ...before, [key]: servers });
      expect(open().document.entry).toStrictEqual(host.entry(server));
      expect(fs.readFileSync(open().backup, "utf8")).toBe(previous);
      expect(read().startsWith("\ufeff")).toBe(text.startsWith("\ufeff"));
      if (text.includes("\r\n")) expect(read()).not.toMatch(/[^\r]\n/);
    }
    open().unregister();
    expect(read()).toBe(text);
  });

  it("makes a missing file and its folders, and removes them again", () => {
    const { dir, open, read } = site(host);
    open().register(host.entry(SERVER));
    expect(settingsIn(host, read(), false)).toEqual({ [key]: { deskwatch: host.entry(SERVER) } });
    open().register(host.entry(OTHER_SERVER));
    open().unregister();
    expect(fs.readdirSync(dir)).toEqual([]);
  });

  it("leaves alone the backup of an earlier file, when it makes, changes and removes a new one", () => {
    const { path, open, write } = site(host);
    write("the earlier file");
    fs.renameSync(path, `${path}.deskwatch-backup`);
    expect([SERVER, OTHER_SERVER].map((server) => open().register(host.entry(server)))).toEqual([false, false]);
    open().unregister();
    expect(fs.existsSync(path)).toBe(false);
    expect(fs.readFileSync(open().backup, "utf8")).toBe("the earlier file");
  });
});

describe("JSON", () => {
  const host = named("cursor");
  const open = (text: string) => host.open(text, "f");

  it("follows the file's indentation, and leaves comments on their lines", () => {
    const text = '{\n\t"mcpServers": { // mine\n\t\t// about it\n\t\t"other": 1\n\t}\n}';
    expect(open(text).set({ a: 1 })).toBe(
      '{\n\t"mcpServers": { // mine\n\t\t"deskwatch": {\n\t\t\t"a": 1\n\t\t},\n\t\t// about it\n\t\t"other": 1\n\t}\n}',
    );
  });

  it("keeps what was changed after the installation", () => {
    const { open, read, write } = site(host);
    open().register(host.entry(SERVER));
    write(read().replace("{", '{\n  "later": true,'));
    open().unregister();
    expect(read()).toBe('{\n  "later": true,\n  "mcpServers": {\n  }\n}\n');
  });

  it("sets and removes an entry at any place, among any comments", () => {
    const gap = fc.constantFrom("", " ", "\n  ", "\r\n", " // a, }\n", "/* b, { */", "\n/* c\n */\n");
    const member = fc.tuple(gap, gap, gap);
    const comments = (text: string) => text.match(/\/\/ a, }|\/\* b|\/\* c/g) ?? [];
    const property = fc.property(fc.array(member, { maxLength: 4 }), fc.nat(4), gap, (members, ours, last) => {
      const body = members.map(
        ([a, b, c], at) => `${a}"${at === ours ? "deskwatch" : at}":${at === ours ? "" : b}{}${c}`,
      );
      const text = `{"mcpServers":{${body.join(",")}${last}}}`;
      const { deskwatch: _, ...others } = settingsIn(host, text).mcpServers;
      const set = open(text).set({ a: 1 });
      expect(settingsIn(host, set, false)).toEqual({ mcpServers: { ...others, deskwatch: { a: 1 } } });
      for (const removed of [open(text).remove(), open(set).remove()]) {
        expect(settingsIn(host, removed, false)).toEqual({ mcpServers: others });
        expect(comments(removed)).toEqual(comments(text));
      }
    });
    fc.assert(property, { seed: 4, numRuns: 500 });
  });

  it("uses OpenCode 2's shape where the file has it", () => {
    const set = (text: string) => JSON.parse(named("opencode").open(text, "f").set({})).mcp;
    expect(set('{"mcp":{"servers":{}}}')).toEqual({ servers: { deskwatch: {} } });
    expect(set('{"mcp":{"servers":{"type":"local"}}}')).toEqual({ deskwatch: {}, servers: { type: "local" } });
  });
});

it.each([
  [
    '[mcp_servers.deskwatch]\ncommand = "x"\n[mcp_servers."deskwatch".env]\nA = "b"\n# next\n[tui]\n',
    "# next\n[tui]\n",
  ],
  ['[mcp_servers]\ndeskwatch = { command = "x" }\nother.command = "y"\n', '[mcp_servers]\nother.command = "y"\n'],
  ['mcp_servers.deskwatch.command = "x"\na = 1\nmcp_servers.deskwatch.args = []', "a = 1\n"],
])("replaces and removes a TOML entry that a person wrote: %j", (text, rest) => {
  const open = (content: string) => named("codex").open(content, "f");
  expect(open(text).entry).toMatchObject({ command: "x" });
  expect(open(text).remove()).toBe(rest);
  expect(open(open(text).set({ command: "z" })).entry).toEqual({ command: "z" });
});

it.each([
  ["cursor", '{\n  "a": 1\n  "b": 2\n}', /line 3: a comma is missing/],
  ["cursor", '{\n  "a": "C:\\Users"\n}', /line 2: a backslash must be doubled/],
  ["cursor", "[]", /line 1: the settings must stand between/],
  ["cursor", '{\n  "mcpServers": []\n}', /line 2: "mcpServers" must be an object/],
  ["cursor", '{"mcpServers": {},\n"mcpServers": {}}', /line 2: "mcpServers" is set twice/],
  ["cursor", Buffer.from("\ufeff{}", "utf16le"), /not UTF-8/],
  ["cursor", Buffer.from("{}", "utf16le"), /not UTF-8/],
  ["codex", "a = 1\nb = \n", /line 2: this is not TOML/],
  ["codex", "a = 1\nmcp_servers = {}\n", /line 2: each server must have a table of its own/],
])("refuses a broken file of %s with the cause: %j", (name, content, cause) => {
  const { open, write } = site(named(name));
  write(content);
  expect(open).toThrow(cause);
});

it("finds Windows' folders, and prefers those of the packaged Claude Desktop", () => {
  const env = { USERPROFILE: top, APPDATA: join(top, "Roaming"), LOCALAPPDATA: join(top, "Local") };
  const fileOf = (name: string) => knownHosts(env, "win32").find((host) => host.name === name)?.file;
  expect(fileOf("vscode")).toBe(join(env.APPDATA, "Code/User/mcp.json"));
  expect(fileOf("mimo")).toBe(join(top, ".config/mimocode/mimocode.jsonc"));
  expect(fileOf("claude-desktop")).toBe(join(env.APPDATA, "Claude/claude_desktop_config.json"));
  const packaged = join(env.LOCALAPPDATA, "Packages/Claude_abc");
  fs.mkdirSync(packaged, { recursive: true });
  const [own, real] = [join(packaged, "LocalCache/Roaming"), env.APPDATA].map((dir) =>
    join(dir, "Claude/claude_desktop_config.json"),
  );
  expect(fileOf("claude-desktop")).toBe(own);
  // Until it has a file of its own, it reads that of an earlier installation.
  for (const file of [real, own]) {
    fs.mkdirSync(join(file, ".."), { recursive: true });
    fs.writeFileSync(file, "{}");
    expect(fileOf("claude-desktop")).toBe(file);
  }
});
