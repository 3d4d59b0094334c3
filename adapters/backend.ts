import { NEVER } from "rxjs";
import type { Counters } from "../streams/counters.js";
import { DeskError } from "../streams/errors.js";
import type { Backend, HelperStatus, Log, Ports } from "../streams/ports.js";
import { proxyPort, type Remote } from "./helper/proxy.js";
import { Supervisor } from "./helper/supervisor.js";
import { keyringOf } from "./keyring/index.js";
import { files } from "./linux/files.js";
import { notifierFor } from "./linux/notifier.js";
import { processes } from "./linux/processes.js";

export interface BackendOptions extends Pick<Backend, "lacksRealInput"> {
  /** Names the desktop. The helpers get it. */
  env: NodeJS.ProcessEnv;
  /** What programs get, if that is not `env`. */
  session?: NodeJS.ProcessEnv;
  log: Log;
  counters: Counters;
  platform?: NodeJS.Platform;
}

interface Helper extends Remote {
  status(): HelperStatus;
  close(): Promise<void>;
}

/** The adapter folders of each system: the one for windows, input, capture and clipboard, and the one for trees. */
const ADAPTERS: Partial<Record<NodeJS.Platform, [string, string]>> = {
  linux: ["x11", "atspi"],
  win32: ["win32", "uia"],
};

/** What is ours alone, and what switches accessibility off. Windows ignores the case of names. */
const WITHHELD = /^(DESKWATCH_.*|MCP_AUTH_TOKEN|MALLOC_(ARENA_MAX|MMAP_THRESHOLD_)|NO_AT_BRIDGE)$/i;

/** These switch accessibility on in Qt, Chromium and Firefox. GTK is on unless switched off, and on Windows all answer when asked. */
const LINUX_ACCESSIBILITY = {
  QT_ACCESSIBILITY: "1",
  QT_LINUX_ACCESSIBILITY_ALWAYS_ON: "1",
  ACCESSIBILITY_ENABLED: "1",
  GNOME_ACCESSIBILITY: "1",
};

/** Each native call to a hung window holds a thread of libuv's pool, which has four by default. */
const WINDOWS_HELPER = { UV_THREADPOOL_SIZE: "32" };

function launchEnv(env: NodeJS.ProcessEnv, platform: NodeJS.Platform): NodeJS.ProcessEnv {
  const kept = Object.entries(env).filter(
    ([name, value]) => !WITHHELD.test(name) && !(name === "GTK_A11Y" && value === "none"),
  );
  return { ...Object.fromEntries(kept), ...(platform === "linux" && LINUX_ACCESSIBILITY) };
}

function obstacle(env: NodeJS.ProcessEnv, platform: NodeJS.Platform): DeskError | undefined {
  if (!ADAPTERS[platform]) {
    const message = `deskwatch has no desktop backend for ${platform}. Run it on Windows, or on Linux.`;
    return new DeskError("unsupported", message, { delivered: "no" });
  }
  if (platform !== "linux" || env.DISPLAY || env.WAYLAND_DISPLAY) return undefined;
  const message =
    "There is no desktop: DISPLAY is not set, nor WAYLAND_DISPLAY. Start deskwatch inside a desktop session, or set DISPLAY " +
    "in its environment and run `deskwatch stop`. launch with isolated brings a desktop of its own.";
  return new DeskError("no_desktop", message, { delivered: "no" });
}

function absent(name: string, ports: (keyof Ports)[], error: DeskError): Helper {
  return {
    call: () => Promise.reject(error),
    observe: () => NEVER,
    status: () => ({ name, ports, state: "down", restarts: 0, problem: error.message }),
    close: () => Promise.resolve(),
  };
}

/** Returns at once: the first calls wait for the helpers to start. */
export function openBackend(options: BackendOptions): Backend {
  const { env, log, counters, lacksRealInput, platform = process.platform } = options;
  const error = obstacle(env, platform);
  const shared = { env: platform === "win32" ? { ...env, ...WINDOWS_HELPER } : env, log, counters };
  const start = (name: string, ports: (keyof Ports)[], holdsKeys = false): Helper =>
    error
      ? absent(name, ports, error)
      : new Supervisor({ name, ports, holdsKeys, module: new URL(`./${name}/index.js`, import.meta.url), ...shared });
  const [usualName, treesName] = ADAPTERS[platform] ?? ["desktop", "accessibility"];
  const desktopName = platform === "linux" && env.WAYLAND_DISPLAY ? "wayland" : usualName;
  const desktop = start(desktopName, ["windows", "input", "background", "capture", "clipboard"], !lacksRealInput);
  const trees = start(treesName, platform === "win32" ? ["accessibility", "controls"] : ["accessibility"]);
  return {
    name: error ? "none" : desktopName,
    launchEnv: launchEnv(options.session ?? env, platform),
    lacksRealInput,
    windows: proxyPort("windows", desktop, desktopName === "wayland" ? {} : { compositor: undefined }),
    input: proxyPort("input", desktop, desktopName === "wayland" ? {} : { hasKeysFor: undefined }),
    background: proxyPort("background", desktop),
    capture: proxyPort("capture", desktop),
    clipboard: proxyPort("clipboard", desktop, platform === "linux" ? {} : { isHeld: undefined }),
    accessibility: proxyPort("accessibility", trees),
    overlay: proxyPort("overlay", desktop),
    presence: proxyPort("presence", desktop),
    controls: proxyPort("controls", trees),
    // On Linux these need neither native code nor a display.
    notifier: platform === "linux" ? notifierFor(env) : proxyPort("notifier", desktop),
    processes: platform === "linux" ? processes : proxyPort("processes", desktop),
    files: platform === "linux" ? files : proxyPort("files", desktop),
    keyring: keyringOf(env),
    helpers: () => [desktop.status(), trees.status()],
    close: async () => {
      await Promise.all([desktop.close(), trees.close()]);
    },
  };
}
