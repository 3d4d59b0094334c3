import { watch } from "node:fs";
import { DeskError } from "../../streams/errors.js";
import { quote } from "../../streams/text.js";
import type { ArchiveChoice } from "../base/archive-choice.js";
import { DOOR_FILE, locate } from "../base/home.js";
import { note } from "../base/output.js";
import { dial } from "../client/dial.js";
import { holdListener } from "../client/relay/hold.js";
import { type Daemons, Relay } from "../client/relay/relay.js";
import { BOUND, type ClientOptions, RULE } from "../protocol/handshake.js";
import { type HttpOptions, readHttpOptions } from "../protocol/http-options.js";
import { knock, mcpHello, UsageError } from "../protocol/knock.js";

const MAX_PORT = 65_535;

export interface ServeOptions extends ClientOptions {
  standalone?: boolean;
  verbose?: boolean;
  transport?: string;
  host?: string;
  port?: string;
}

const wrong = (message: string): UsageError => new UsageError("invalid", message);

function httpOptions({ transport = "stdio", host, port }: ServeOptions): HttpOptions | undefined {
  if (transport === "stdio") {
    if (host !== undefined || port !== undefined) throw wrong("--host and --port need --transport http.");
    return undefined;
  }
  if (transport !== "http" && transport !== "streamable-http") {
    throw wrong(`There is no transport ${quote(transport, 60)}. Choose from: stdio, http, streamable-http.`);
  }
  if (port !== undefined && !(/^\d+$/.test(port) && Number(port) <= MAX_PORT)) {
    throw wrong(`--port must be a number up to ${MAX_PORT}, or 0 for a free one.`);
  }
  return readHttpOptions({ host, port: port === undefined ? undefined : Number(port) }, process.env);
}

export function checkArchiveFlags({ workspace, dataDir, session, resume }: ArchiveChoice): void {
  if (workspace === "" || dataDir === "") throw wrong("--workspace and --data-dir need a folder, and it is empty.");
  if (workspace !== undefined && dataDir !== undefined) throw wrong("Pass --workspace or --data-dir, not both.");
  if ((session !== undefined || resume) && (workspace ?? dataDir) === undefined)
    throw wrong("--session and --resume need --workspace or --data-dir.");
  if (resume && session === undefined) throw wrong("--resume needs --session.");
}

function daemonsFor({ standalone, verbose, ...options }: ServeOptions, http: HttpOptions | undefined): Daemons {
  // A daemon in this process removes the host's variables from it.
  const inherited = { ...process.env };
  let runDir = "";
  let resumes: string | undefined;
  let bound: ArchiveChoice | undefined;
  const rules = new Map<unknown, object>();
  return {
    hear: ({ method, params }) => {
      const { name, kept } = (params ?? {}) as { name?: string; kept?: object };
      if (method === BOUND) bound = params as ArchiveChoice;
      else if (method === RULE && kept) rules.set(name, kept);
      else if (method === RULE) rules.delete(name);
      return method === BOUND || method === RULE;
    },
    hasRules: () => rules.size > 0,
    connect: async (start) => {
      // Looked for each time, since a desktop may have come or gone.
      const home = locate(inherited);
      runDir = home.runDir;
      const hello = { ...mcpHello(home, options), resumes, bound, rules: [...rules.values()], http };
      const link = start && !standalone ? await dial(home, hello) : await knock(home, hello);
      if (!link && start) throw new DeskError("interrupted", "The daemon was stopped. Start this server again.");
      if (!link) return undefined;
      resumes ??= link.welcome.cursor;
      bound = link.welcome.bound ?? bound;
      link.welcome.warnings.forEach(note);
      if (verbose) note(`connected to daemon ${link.welcome.pid}, which logs to ${home.logFile}`);
      return link;
    },
    watch: (appeared) => {
      try {
        const watcher = watch(runDir, (_, name) => name === DOOR_FILE && appeared()).on("error", () => {});
        return () => watcher.close();
      } catch {
        // The folder is gone. The client's next call connects again.
        return () => {};
      }
    },
  };
}

/** `deskwatch serve`. Resolves when the client has gone. */
export async function serve(options: ServeOptions): Promise<void> {
  process.stderr.on("error", () => {});
  checkArchiveFlags(options);
  const http = httpOptions(options);
  const daemons = daemonsFor(options, http);
  const run = (): Promise<void> =>
    http ? holdListener(daemons, http) : new Relay(process.stdin, process.stdout, daemons).run();
  if (!options.standalone) return run();
  const { runInForeground } = await import("../server/foreground.js");
  const daemon = await runInForeground(options.verbose, "Leave out --standalone to share it, or run `deskwatch stop`.");
  try {
    await Promise.race([run(), daemon.closed]);
  } finally {
    await daemon.stop("its client has gone");
  }
}
