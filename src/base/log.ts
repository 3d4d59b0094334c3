import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import winston from "winston";
import type { Log } from "../../streams/ports.js";
import { cut, safeJson } from "../../streams/text.js";

export type LogLevel = keyof Log;

const FILE_BYTES = 2 * 2 ** 20;
const FILES = 3;
const LINE_CHARS = 4000;
/** Lines that may wait for the disk. Further ones are dropped, and the log says how many. */
const WAITING_LINES = 1000;

export interface Logger extends Log {
  setLevel(level: LogLevel): void;
  /** Resolves when the file has every line. */
  close(): Promise<void>;
}

export interface RotatingLog {
  file: winston.transports.FileTransportInstance;
  logger: winston.Logger;
}

function withErrors(_name: string, value: unknown): unknown {
  if (!(value instanceof Error)) return value;
  return { stack: value.stack, cause: value.cause instanceof Error ? value.cause.stack : undefined };
}

/** One entry is one line, whatever text it holds. */
function format(level: LogLevel, message: string, fields: object | undefined): string {
  const details = fields ? ` ${safeJson(JSON.parse(JSON.stringify(fields, withErrors)))}` : "";
  const words = message.replace(/[\p{Cc}\u2028\u2029]+/gu, " ");
  return cut(`${new Date().toISOString()} ${level} ${words}${details}`, LINE_CHARS);
}

/** A private file of lines as they are given. Older ones move to the same name with 1, and then 2. */
export function rotatingLog(filename: string, maxsize: number, eol?: string): RotatingLog {
  const options = { flags: "a", mode: 0o600 };
  const file = new winston.transports.File({ filename, maxsize, maxFiles: FILES, tailable: true, eol, options });
  const format = winston.format.printf(({ message }) => String(message));
  return { file, logger: winston.createLogger({ format, transports: [file] }) };
}

/** Logs to a rotating file and to stderr. Stdout belongs to MCP. */
export function createLogger(file: string, level: LogLevel): Logger {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const { file: rotating, logger } = rotatingLog(file, FILE_BYTES);
  logger.level = level;
  const unlessStalled = winston.format((entry) => !process.stderr.writableNeedDrain && entry);
  logger.add(new winston.transports.Stream({ stream: process.stderr, format: unlessStalled() }));
  // A full disk or a closed stderr must not end the daemon, and leaves nowhere to say so.
  logger.on("error", () => {});
  process.stderr.on("error", () => {});

  let waiting = 0;
  let dropped = 0;
  const write = (entryLevel: LogLevel, message: string, fields?: object): void => {
    const line = format(entryLevel, message, fields);
    waiting++;
    logger.log({ level: entryLevel, message: line });
  };
  rotating.on("logged", () => {
    if (--waiting > 0 || dropped === 0) return;
    const lines = dropped;
    dropped = 0;
    write("error", "The disk was too slow for the log", { dropped: lines });
  });
  const at =
    (entryLevel: LogLevel) =>
    (message: string, fields?: object): void => {
      if (!logger.writable || !logger.isLevelEnabled(entryLevel)) return;
      if (waiting < WAITING_LINES) write(entryLevel, message, fields);
      else dropped++;
    };
  return {
    error: at("error"),
    warn: at("warn"),
    info: at("info"),
    debug: at("debug"),
    setLevel: (next) => {
      logger.level = next;
    },
    close: async () => {
      // winston ends its transports without waiting for the lines that it still holds.
      while (waiting > 0) await once(rotating, "logged");
      const flushed = once(rotating, "finish");
      logger.end();
      await flushed;
    },
  };
}
