import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, expect, it } from "vitest";
import { file, MAX_FILE_BYTES, MAX_NAMES } from "../../../../src/tools/compat/autoit/files.js";

const top = mkdtempSync(join(tmpdir(), "deskwatch files-"));
const root = join(top, "root é");
for (const folder of ["root é/sub", "root é/many", "root é2"]) mkdirSync(join(top, folder), { recursive: true });
for (const name of ["root é/a #1.txt", "root é/..b", "root é2/secret"]) writeFileSync(join(top, name), name);
afterAll(() => rmSync(top, { recursive: true }));

const base = pathToFileURL(root).href;
const read = (uri, session = {}) => file.read(uri, { session: { cwd: root, ...session } });
const codeOf = (uri, session?) =>
  read(uri, session).then(
    () => "read",
    ({ code }) => code,
  );

it("gives a file as bytes and a folder as sorted names", async () => {
  expect(await read(`${base}/a%20%231.txt`)).toEqual({
    mimeType: "application/octet-stream",
    content: Buffer.from("root é/a #1.txt"),
  });
  expect(await read(`${base}/`)).toEqual({ mimeType: "text/plain", content: "..b\na #1.txt\nmany/\nsub/" });
  expect([await codeOf(`${base}/..b`), await codeOf(`${base}/none`)]).toEqual(["read", "not_found"]);
});

it("refuses what is past its limits, rather than cut it", async () => {
  for (const extra of [0, 1]) {
    writeFileSync(join(root, "sub/large"), Buffer.alloc(MAX_FILE_BYTES + extra));
    for (let count = extra * MAX_NAMES; count < MAX_NAMES + extra; count++)
      writeFileSync(join(root, `many/${count}`), "");
    const wanted = extra ? "invalid" : "read";
    expect([await codeOf(`${base}/sub/large`), await codeOf(`${base}/many`)]).toEqual([wanted, wanted]);
  }
});

it("has no way out, and tells nothing of what is outside", async () => {
  symlinkSync(join(top, "root é2"), join(root, "sub/out"), "junction");
  symlinkSync(root, join(root, "sub/in"), "junction");
  const outside = ["2/secret", "2/none", "/../", "/%2e%2e/root%20%C3%A92/secret", "/sub/out/secret", "/sub/out"];
  for (const tail of outside) expect(await codeOf(base + tail), tail).toBe("blocked");
  expect(await codeOf(`${base}/sub/in/..b`)).toBe("read");
  for (const uri of [
    "file://host.invalid/share/a",
    "file:////host.invalid/share/a",
    `${base}/..%2Fa`,
    `${base}/a%00`,
  ]) {
    expect(await codeOf(uri), uri).toBe("invalid");
  }
  if (process.platform === "win32") return;
  execFileSync("mkfifo", [join(root, "sub/pipe")]);
  expect(await codeOf(`${base}/sub/pipe`)).toBe("invalid");
});

it("takes its roots from MCP_FILE_ROOTS, which HTTP can't do without", async () => {
  const fileRoots = `\ufeff ${JSON.stringify([join(top, "gone"), join(top, "root é2")])}\r\n`;
  expect(await codeOf(`${base}2/secret`, { fileRoots, overHttp: true })).toBe("read");
  for (const session of [{ fileRoots }, { fileRoots: "[]" }, { overHttp: true }]) {
    await expect(read(base, session)).rejects.toMatchObject({
      code: "blocked",
      message: expect.stringContaining("MCP_FILE_ROOTS"),
    });
  }
  for (const fileRoots of ['["C:\\Work"]', root, "[1]"])
    await expect(read(base, { fileRoots })).rejects.toThrow("JSON array");
});

it.each(["desktop-api.json", "door.json"])("never serves %s", async (name) => {
  writeFileSync(join(root, "sub", name), "{}");
  expect(await codeOf(`${base}/sub/${name}`)).toBe("blocked");
});

it("serves the home folder only where that is named", async () => {
  const home = pathToFileURL(homedir()).href;
  expect(await codeOf(home, { cwd: homedir() })).toBe("blocked");
  expect(await codeOf(home, { fileRoots: JSON.stringify([homedir()]) })).toBe("read");
});
