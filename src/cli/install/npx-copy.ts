/** npm may empty the cache of npx at any time. So an `install` that runs from there registers a copy of itself. */
import { existsSync, mkdirSync } from "node:fs";
import { cp, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import stubborn from "stubborn-fs";
import { readText } from "../../../adapters/read-text.js";
import { tryLock } from "../../../adapters/session/lock.js";
import { DeskError, messageOf } from "../../../streams/errors.js";
import { PACKAGE_DIR } from "../../base/package.js";

/** npx puts a package and all that it needs side by side into one such folder. */
const NPX_MODULES = /[\\/]_npx[\\/][^\\/]+[\\/]node_modules$/;
const SOURCE = dirname(PACKAGE_DIR);
const LISTING_BYTES = 2 ** 22;
/** Windows refuses to rename a folder while a virus scanner reads the new files in it. */
const HELD_MS = 10_000;

/** npm's own record of a `node_modules`, with the hash or the commit of each package. */
const listingOf = (modules: string): string | undefined => readText(join(modules, ".package-lock.json"), LISTING_BYTES);

/** There is one copy, and its path stays the same, so an upgrade through one host is an upgrade for all. */
export class NpxCopy {
  readonly folder: string;
  readonly packageDir: string;
  private readonly modules: string;

  /** Undefined unless npx runs this process. */
  static in(stateDir: string): NpxCopy | undefined {
    return NPX_MODULES.test(SOURCE) ? new NpxCopy(stateDir) : undefined;
  }

  private constructor(stateDir: string) {
    this.folder = join(stateDir, "program");
    this.modules = join(this.folder, "node_modules");
    this.packageDir = join(this.modules, basename(PACKAGE_DIR));
  }

  get isCurrent(): boolean {
    const listing = listingOf(this.modules);
    return listing !== undefined && listing === listingOf(SOURCE);
  }

  /** An earlier copy stays in place until the new one is whole. */
  async write(): Promise<void> {
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    const unlock = tryLock(join(this.folder, "lock"));
    if (!unlock) throw new DeskError("busy", `Another install is writing ${this.folder}. Try again when it has ended.`);
    const draft = join(this.folder, "draft");
    const rename = stubborn.retry.renameSync({ timeout: HELD_MS });
    try {
      await rm(draft, { recursive: true, force: true });
      await cp(SOURCE, join(draft, "new"), { recursive: true, verbatimSymlinks: true });
      if (existsSync(this.modules)) rename(this.modules, join(draft, "old"));
      rename(join(draft, "new"), this.modules);
      // Windows keeps the libraries that an old daemon has loaded. The next upgrade removes them.
      await rm(draft, { recursive: true }).catch(() => {});
    } catch (cause) {
      const cure = "If an earlier copy is in use, close its hosts and run `deskwatch stop`. Then try again.";
      throw new DeskError("blocked", `${this.folder} can't be written (${messageOf(cause)}). ${cure}`, { cause });
    } finally {
      unlock();
    }
  }
}
