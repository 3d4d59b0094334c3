import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { DeskError } from "../../streams/errors.js";

const DEBIAN_PACKAGES = {
  Xvfb: "xvfb",
  "dbus-daemon": "dbus",
  "dbus-send": "dbus",
  "at-spi-bus-launcher": "at-spi2-core",
  "at-spi2-registryd": "at-spi2-core",
  openbox: "openbox",
};
export type ProgramName = keyof typeof DEBIAN_PACKAGES | "gamescope";

/** Where distributions keep AT-SPI's programs. */
const LIBEXEC = ["/usr/libexec", "/usr/lib/at-spi2-core", "/usr/libexec/at-spi2", "/usr/lib"];

export function locateProgram(name: string): string | undefined {
  const path = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return (name.startsWith("at-spi") ? [...path, ...LIBEXEC] : path).map((dir) => join(dir, name)).find(existsSync);
}

/** The path of each program, `more` giving further ones with their packages. The error lists all missing packages. */
export function findPrograms(more: Record<string, string> = {}): Record<ProgramName, string> {
  const wanted: Record<string, string> = { ...DEBIAN_PACKAGES, ...more };
  const found = Object.keys(wanted).map((name) => [name, locateProgram(name)] as const);
  const missing = found.filter(([, file]) => !file).map(([name]) => name);
  if (missing.length === 0) return Object.fromEntries(found) as Record<ProgramName, string>;
  const packages = [...new Set(missing.map((name) => wanted[name]))];
  throw new DeskError(
    "unsupported",
    `A private desktop needs ${missing.join(", ")}. On Debian or Ubuntu: sudo apt-get install ${packages.join(" ")}`,
    { data: { packages } },
  );
}
