/**
 * A host's environment holds its keys, and the daemon serves other hosts and outlives it. So variables are taken from
 * it by their exact names only, and programs get the session's own.
 */
import { type Env, SESSION_VARIABLES, sessionOf } from "./linux.js";

/** Who the user is, where their files and programs are, and their language. */
const USER = `HOME USER LOGNAME SHELL PATH TMPDIR TZ LANGUAGE LC_ALL LC_CTYPE LC_COLLATE LC_MESSAGES LC_MONETARY LC_NUMERIC
  LC_TIME LC_PAPER LC_NAME LC_ADDRESS LC_TELEPHONE LC_MEASUREMENT LC_IDENTIFICATION LOCALE_ARCHIVE XDG_CACHE_HOME XDG_CONFIG_DIRS`;

/** How toolkits find their desktop and draw on it. */
const TOOLKITS = `XDG_SESSION_ID XDG_SESSION_DESKTOP DESKTOP_SESSION KDE_FULL_SESSION KDE_SESSION_VERSION XMODIFIERS XCURSOR_THEME
  XCURSOR_SIZE GDK_BACKEND GDK_SCALE GDK_DPI_SCALE GTK_THEME GTK_IM_MODULE GTK_MODULES GTK_USE_PORTAL GSETTINGS_BACKEND GIO_USE_VFS
  QT_QPA_PLATFORM QT_QPA_PLATFORMTHEME QT_SCALE_FACTOR QT_IM_MODULE MOZ_ENABLE_WAYLAND LIBGL_ALWAYS_SOFTWARE PULSE_SERVER`;

const WINDOWS = `SYSTEMROOT WINDIR SYSTEMDRIVE COMSPEC PATHEXT OS PROGRAMDATA ALLUSERSPROFILE PUBLIC PROGRAMFILES PROGRAMFILES(X86)
  PROGRAMW6432 COMMONPROGRAMFILES COMMONPROGRAMFILES(X86) COMMONPROGRAMW6432 USERNAME USERDOMAIN USERPROFILE COMPUTERNAME
  SESSIONNAME HOMEDRIVE HOMEPATH APPDATA LOCALAPPDATA TEMP TMP PROCESSOR_ARCHITECTURE NUMBER_OF_PROCESSORS`;

const BASICS = new Set([...SESSION_VARIABLES, ...`${USER} ${TOOLKITS} ${WINDOWS}`.split(/\s+/)]);

/** Ours, and what this Node may need to start at all. */
const RUNTIME =
  /^(DESKWATCH_.*|NODE_OPTIONS|ELECTRON_RUN_AS_NODE|LD_LIBRARY_PATH|MALLOC_(ARENA_MAX|MMAP_THRESHOLD_))$/i;

/** A program must meet the daemon on the same display and buses. */
const ADDRESSES = /^(DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|(DBUS_SESSION|AT_SPI)_BUS_ADDRESS|SWAYSOCK|XDG_RUNTIME_DIR)$/;

/** What a shell, systemd or a launcher told the one process from which the session's variables are read. */
const OF_ONE_PROCESS =
  /^(_|(OLD)?PWD|SHLVL|INVOCATION_ID|JOURNAL_STREAM|MANAGERPID|SYSTEMD_EXEC_PID|(NOTIFY|WAYLAND)_SOCKET|XDG_ACTIVATION_TOKEN|DESKTOP_(STARTUP|AUTOSTART)_ID|(LISTEN|WATCHDOG|MEMORY_PRESSURE|GIO_LAUNCHED)_.*)$/;

function only(env: Env, isKept: (name: string) => boolean): Env {
  return Object.fromEntries(Object.entries(env).filter(([name]) => isKept(name)));
}

/** What our own processes keep of the environment that they were started from. */
export function withoutHost(env: Env): Env {
  const isWindows = process.platform === "win32";
  return only(env, (name) => BASICS.has(isWindows ? name.toUpperCase() : name) || RUNTIME.test(name));
}

/** What our own processes need on top of a program's environment. */
export function runtimeVariables(env: Env): Env {
  return only(env, (name) => RUNTIME.test(name));
}

/**
 * The environment of programs on the daemon's desktop. `own` is the daemon's, which stands in where no session is found.
 * On Windows the process that starts a program asks the system for it instead.
 */
export function sessionEnvironment(own: Env, find: (own: Env) => Env | undefined = sessionOf): Env {
  const found = process.platform === "linux" ? find(own) : undefined;
  if (!found) return only(own, (name) => !RUNTIME.test(name));
  return { ...only(found, (name) => !OF_ONE_PROCESS.test(name)), ...only(own, (name) => ADDRESSES.test(name)) };
}

/** Windows spells it in any letter case. */
export function pathOf(env: Env): string | undefined {
  return env.PATH ?? Object.entries(env).find(([name]) => name.toUpperCase() === "PATH")?.[1];
}
