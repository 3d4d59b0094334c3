import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { plainServeOptions } from "../../../src/cli/serve-flags.js";

function loadedWith(entry: string) {
  const files = new Set([new URL(entry, import.meta.url).href]);
  const packages: string[] = [];
  for (const file of files) {
    for (const [, name] of readFileSync(new URL(file), "utf8").matchAll(/^import (?!type )[^;]*?"(.+)";/gm)) {
      if (name.startsWith(".")) files.add(new URL(name.replace(/\.js$/, ".ts"), file).href);
      else if (!name.startsWith("node:")) packages.push(name);
    }
  }
  // The checkout's own path may hold any word.
  const project = new URL("../../..", import.meta.url).href;
  return { files: [...files].map((file) => file.replace(project, "/")), packages };
}

it("starts `serve` without loading any package", () => {
  const { files, packages } = loadedWith("../../../src/cli/main.ts");
  expect(files).toContainEqual(expect.stringMatching(/relay\/relay\.ts$/));
  expect(packages).toEqual([]);
});

it("leaves `serve --standalone` to the unbundled modules, whose token its daemon knows", () => {
  expect(plainServeOptions(["serve", "--verbose"])).toMatchObject({ verbose: true });
  expect(plainServeOptions(["serve", "--standalone"])).toBeUndefined();
});

it("loads HTTP into the daemon only when a client asks for it", () => {
  const { files, packages } = loadedWith("../../../src/server/daemon.ts");
  expect(files.filter((file) => file.includes("/server/http/"))).toEqual([]);
  expect(packages).toContain("rxjs");
});

it.each(["server/daemon.ts", "tools/core/index.ts"])("loads no OCR, archive or report with %s", (entry) => {
  const { files, packages } = loadedWith(`../../../src/${entry}`);
  const lazy = /\/(ocr\/|ocr-page|archive\/|memory\/|vista\/|report\/|pixels\/(?!blind)|pixel-effect|pipeline\/record)/;
  expect(files.filter((file) => lazy.test(file))).toEqual([]);
  expect(packages.filter((name) => /sharp|tesseract/.test(name))).toEqual([]);
});
