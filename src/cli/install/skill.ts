import { readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { writeFileSync } from "atomically";
import { readText } from "../../../adapters/read-text.js";
import { removeEmptyFolders } from "../../base/files.js";
import { PACKAGE_DIR } from "../../base/package.js";
import { NAME } from "./document.js";

const SKILL_BYTES = 2 ** 20;

/** The agent skill in one folder of skills, which several hosts may share. */
export class Skill {
  readonly file: string;
  readonly state: "absent" | "ours" | "differs";
  private readonly text = readFileSync(join(PACKAGE_DIR, "config", "skill", "SKILL.md"), "utf8");

  constructor(folder: string) {
    this.file = join(folder, NAME, "SKILL.md");
    const found = readText(this.file, SKILL_BYTES);
    this.state = found === undefined ? "absent" : found === this.text ? "ours" : "differs";
  }

  write(): void {
    writeFileSync(this.file, this.text);
  }

  remove(): void {
    rmSync(this.file);
    removeEmptyFolders(dirname(this.file), dirname(this.file));
  }
}
