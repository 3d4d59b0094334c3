import { readFile, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import { DeskError } from "../../streams/errors.js";

export const DESCRIPTOR_NAME = "desktop-api.json";
const FOLDERS = ["Xiaomi MiMo AI", "Xiaomi MiMo", "XiaomiMiMoDesktop"];
const DESCRIPTOR_BYTES = 65_536;

const schema = z.object({
  port: z.int().min(1).max(65_535),
  // It goes into a header.
  token: z.string().regex(/^[!-~]{1,4096}$/),
  pid: z.int().optional().catch(undefined),
  api: z.int().optional().catch(undefined),
});

/** Where MiMo listens, on 127.0.0.1. Port and token are new at each of its starts, so this is never kept. */
export type Descriptor = z.output<typeof schema> & { file: string };

/** Every place where a release of MiMo is known to write it. */
export function descriptorPlaces(
  env: NodeJS.ProcessEnv = process.env,
  platform: NodeJS.Platform = process.platform,
  home: string = homedir(),
): string[] {
  const roots =
    platform === "win32"
      ? [env.APPDATA || join(home, "AppData", "Roaming")]
      : platform === "darwin"
        ? [join(home, "Library", "Application Support")]
        : [env.XDG_CONFIG_HOME || join(home, ".config"), join(home, ".config")];
  return [...new Set(roots)].flatMap((root) => FOLDERS.map((folder) => join(root, folder, DESCRIPTOR_NAME)));
}

/** Gives the paths at which to look for MiMo's descriptor, given the setting. */
export function placesFor(configured: string | undefined): string[] {
  return configured ? [configured] : descriptorPlaces();
}

function unusable(file: string, cause: string): DeskError {
  const cure = "If MiMo is just starting, try again. Otherwise restart it, or correct the mimo_descriptor setting.";
  return new DeskError("invalid", `MiMo's descriptor ${file} ${cause}. ${cure}`);
}

function parse(file: string, bytes: Uint8Array): Descriptor {
  let json: unknown;
  try {
    json = JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    // The parser's own message quotes the text, and so the token.
    throw unusable(file, "is half-written, or is not JSON in UTF-8");
  }
  const parsed = schema.safeParse(json);
  if (parsed.success) return { ...parsed.data, file };
  throw unusable(file, `has no valid ${String(parsed.error.issues[0]?.path[0] ?? "port and token")}`);
}

/** Reads the newest of those that exist: a MiMo that crashed leaves its file behind. */
export async function readDescriptor(places: string[]): Promise<Descriptor> {
  const unreadable = (file: string, { code }: NodeJS.ErrnoException): never => {
    throw unusable(file, `can't be read (${code})`);
  };
  const found = await Promise.all(
    places.map((file) =>
      stat(file).then(
        (stats) => [{ file, stats }],
        (error) => (["ENOENT", "ENOTDIR"].includes(error.code) ? [] : unreadable(file, error)),
      ),
    ),
  );
  const [newest] = found.flat().sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs);
  if (!newest) {
    const cure = "Start MiMo, or set mimo_descriptor to the file's path.";
    throw new DeskError("not_found", `MiMo is not running: its descriptor is not at ${places.join(" or ")}. ${cure}`);
  }
  const { file, stats } = newest;
  if (!stats.isFile()) throw unusable(file, "is not a file");
  if (stats.size > DESCRIPTOR_BYTES) throw unusable(file, `is larger than ${DESCRIPTOR_BYTES} bytes`);
  return parse(file, await readFile(file).catch((error) => unreadable(file, error)));
}
