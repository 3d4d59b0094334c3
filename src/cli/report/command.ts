import { writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { DeskError } from "../../../streams/errors.js";
import type { ArchiveChoice } from "../../base/archive-choice.js";
import { note, print } from "../../base/output.js";
import { resolvePath } from "../../base/paths.js";
import { DaemonClient } from "../../client/client.js";
import { certainHome } from "../daemon-commands.js";
import { checkArchiveFlags } from "../serve.js";
import { journalTimeline } from "./journal.js";
import { reportPage } from "./page.js";

/** It never starts a daemon: a new one has nothing to tell. */
export async function report({ out, ...flags }: ArchiveChoice & { out: string }): Promise<void> {
  checkArchiveFlags(flags);
  const home = certainHome();
  const client = await DaemonClient.ifRunning({ tools: "core", structured: true, readOnly: true }, home);
  const [workspace, dataDir] = [flags.workspace, flags.dataDir].map((dir) => dir && resolvePath(".", dir));
  const timeline =
    workspace || dataDir
      ? await (await import("./archive.js")).archiveTimeline({ ...flags, workspace, dataDir }, client)
      : await journalTimeline(home.stateDir, client);
  const file = resolve(out);
  await writeFile(file, reportPage(timeline), { mode: 0o600 }).catch(({ code }) => {
    throw new DeskError("invalid", `${file} can't be written (${code}). Pass a file in a folder that exists as --out.`);
  });
  timeline.notes.forEach(note);
  await print(file);
}
