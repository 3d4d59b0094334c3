/** The checks that need no window. */
import { existsSync } from "node:fs";
import { descriptorPlaces, readDescriptor } from "../../../adapters/mimo/descriptor.js";
import { checkHealth } from "../../../adapters/mimo/health.js";
import { hasCode } from "../../../streams/errors.js";
import { ABILITIES, type CompositorInfo, type Monitor } from "../../../streams/ports.js";
import { readConfig } from "../../base/config/file.js";
import { applyOverrides, type Overrides, readOverrides, refusedOverrides } from "../../base/config/overrides.js";
import type { Home } from "../../base/home.js";
import { VERSION } from "../../base/package.js";
import { plural } from "../../engine/render/lines.js";
import { settingVariables } from "../../protocol/knock.js";
import { type Finding, ok } from "./report.js";

/** What `doctor` reads of the tool `status`. */
export interface Status {
  version: string;
  backend: string;
  compositor?: CompositorInfo;
  daemon: { pid: number; uptime_s: number };
  monitors: Monitor[];
  capabilities: Record<string, boolean>;
  problems: string[];
  activity: { state: string };
}

const overridesOf = ({ env }: Home): Overrides => readOverrides(settingVariables(env), {}, process.cwd());

export function checkConfig(home: Home): Finding {
  const refused = refusedOverrides(readConfig(home.configFile), overridesOf(home));
  if (refused.length > 0) return { status: "warn", detail: refused.join(" ") };
  return ok(existsSync(home.configFile) ? `${home.configFile} is valid` : "no file, so the defaults hold");
}

export function checkDaemon({ version, daemon }: Status, { logFile }: Home): Finding {
  const detail = `${version}, pid ${daemon.pid}, up ${daemon.uptime_s} s, logging to ${logFile}`;
  if (version === VERSION) return ok(detail);
  return { status: "warn", detail, cure: `Run \`deskwatch stop\`, so that the next call starts ${VERSION}.` };
}

export function checkDesktop(
  { backend, compositor, monitors, capabilities, problems }: Status,
  { env }: Home,
): Finding {
  if (!capabilities.windows) return { status: "fail", detail: problems.join(" ") };
  const sizes = monitors.map(
    ({ rect, scale }) => `${rect.width}x${rect.height} at ${rect.x},${rect.y} (${Math.round(scale * 100)} %)`,
  );
  const session = env.XDG_CURRENT_DESKTOP ? ` under ${env.XDG_CURRENT_DESKTOP}` : "";
  const detail = `${backend}${session}, ${plural(monitors.length, "monitor")}: ${sizes.join(", ")}`;
  const causes = Object.entries(compositor?.lacks ?? {});
  const lacks = [...new Set(causes.map(([, why]) => why))].map(
    (why) => `No ${causes.flatMap(([ability, its]) => (its === why ? ability : [])).join(", ")}: ${why}`,
  );
  if (lacks.length === 0) return ok(detail);
  const allowed = ABILITIES.filter((each) => capabilities[each]);
  return {
    status: "warn",
    detail: `${detail}. ${compositor?.name} allows ${["trees", ...allowed].join(", ")}.`,
    cure: lacks.join("\n"),
  };
}

/** The test window is GTK's, which needs no such switch. */
export async function checkToolkits({ env }: Home): Promise<Finding> {
  const { isAccessibilityEnabled } = await import("../../../adapters/atspi/bus.js");
  if (await isAccessibilityEnabled(env)) return ok("the desktop asks programs to expose their elements");
  return {
    status: "warn",
    detail: "The desktop's accessibility is off, so Qt programs and Chromium show no elements.",
    cure: "Run `gsettings set org.gnome.desktop.interface toolkit-accessibility true`, then restart them.",
  };
}

/** MiMo is optional: without it only its own tools fail. */
export async function checkMimo(home: Home): Promise<Finding> {
  const path = applyOverrides(readConfig(home.configFile), overridesOf(home)).mimo_descriptor;
  try {
    const descriptor = await readDescriptor(path ? [path] : descriptorPlaces(home.env));
    await checkHealth(descriptor);
    return ok(`it answers on port ${descriptor.port}, and takes the token of ${descriptor.file}`);
  } catch (error) {
    if (hasCode(error, "not_found") && !path && !error.data) {
      return {
        status: "skip",
        detail: "not running. Only the mimo_* tools need it; mimo_descriptor can name its file",
      };
    }
    if (hasCode(error, "not_found", "unresponsive", "busy")) return { status: "warn", detail: error.message };
    throw error;
  }
}
