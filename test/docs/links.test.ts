import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, it } from "vitest";

const root = fileURLToPath(new URL("../..", import.meta.url));

const anchorsIn = (file: string) =>
  [...readFileSync(file, "utf8").matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
    heading
      .trim()
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

it("links only to files and headings that are there", () => {
  const manual = readdirSync(join(root, "docs"), { recursive: true, encoding: "utf8" }).map((file) =>
    join("docs", file),
  );
  const pages = ["README.md", "CONTRIBUTING.md", ...manual.filter((file) => file.endsWith(".md"))];
  const leads = (page: string, [path, anchor]: string[]) => {
    const file = join(root, path ? join(dirname(page), path) : page);
    return existsSync(file) && (!anchor || anchorsIn(file).includes(anchor));
  };
  const broken = pages.flatMap((page) =>
    [...readFileSync(join(root, page), "utf8").matchAll(/\]\((?!https?:)([^)\s]+)\)/g)]
      .filter(([, link]) => !leads(page, link.split("#")))
      .map(([, link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});
