/**
 * The outside world, as the rest of deskwatch sees it. Ports are raw: guards, waits and limits live above them.
 *
 * Everything here crosses a process boundary. So arguments and results are plain data, a method's last argument is
 * its AbortSignal, a member whose name ends in `$` is an observable, and failures are DeskErrors. No method waits on
 * another program without a deadline.
 */

import type { Accessibility } from "./ports/accessibility.js";
import type { Background } from "./ports/background.js";
import type { Capture } from "./ports/capture.js";
import type { Clipboard } from "./ports/clipboard.js";
import type { Controls } from "./ports/controls.js";
import type { Input } from "./ports/input.js";
import type { Keyring } from "./ports/keyring.js";
import type { Notifier, Overlay, Presence } from "./ports/person.js";
import type { Files, Processes } from "./ports/processes.js";
import type { Windows } from "./ports/windows.js";

export * from "./ports/accessibility.js";
export * from "./ports/background.js";
export * from "./ports/capture.js";
export * from "./ports/clipboard.js";
export * from "./ports/input.js";
export * from "./ports/keyring.js";
export * from "./ports/ocr.js";
export * from "./ports/person.js";
export * from "./ports/processes.js";
export * from "./ports/windows.js";

/** How long an application may stay silent before a call to it fails as `unresponsive`. */
export const APP_DEADLINE_MS = 2000;

export interface Ports {
  windows: Windows;
  input: Input;
  background: Background;
  capture: Capture;
  clipboard: Clipboard;
  accessibility: Accessibility;
  overlay: Overlay;
  notifier: Notifier;
  presence: Presence;
  controls: Controls;
  processes: Processes;
  files: Files;
  keyring: Keyring;
}

export interface HelperStatus {
  name: string;
  ports: (keyof Ports)[];
  pid?: number;
  state: "starting" | "running" | "down";
  restarts: number;
  /** While down: the cause and the cure. */
  problem?: string;
}

/** One desktop. While a helper is down its calls reject with the cause; its observables resume when it is back. */
export interface Backend extends Ports {
  /** For `status` to show. No policy goes by it. */
  readonly name: string;
  /** The environment in which a program opens on this desktop, with its accessibility on. */
  readonly launchEnv: Record<string, string | undefined>;
  /** Why real input can't reach this desktop, as a clause. */
  readonly lacksRealInput?: string;
  /** On an isolated desktop: a folder for browsers' profiles, which goes with the desktop. */
  readonly profiles?: string;
  helpers(): HelperStatus[];
  /** Resolves when no helper is left. */
  close(): Promise<void>;
}

export type Log = Record<"error" | "warn" | "info" | "debug", (message: string, fields?: object) => void>;

/** What an adapter gets inside its helper process. `process.env` names its desktop. */
export interface AdapterContext {
  log: Log;
  /** The adapter can't go on (its display or bus is gone): the helper ends, and is started again. */
  fail(error: Error): void;
}

/** An adapter folder's `index.ts` exports one of these as `open`. It rejects as `no_desktop` or `unsupported`. */
export type OpenAdapter<Names extends keyof Ports> = (
  context: AdapterContext,
) => Promise<{ ports: Pick<Ports, Names>; close(): Promise<void> }>;
