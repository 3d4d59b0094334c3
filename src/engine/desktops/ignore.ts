import { win32 } from "node:path";
import { fold } from "../../../streams/text.js";

const compact = (name: string): string => fold(name).replace(/\.exe$|[^\p{L}\p{N}]/gu, "");

const sets = new WeakMap<readonly string[], Set<string>>();

/** Whether the `ignore` list names this application, its executable or its window class. */
export function isIgnored(
  { app, exe, className }: { app: string; exe?: string; className?: string },
  ignore: readonly string[],
): boolean {
  const wanted = sets.get(ignore) ?? new Set(ignore.map(compact));
  sets.set(ignore, wanted);
  const names = [app, app.split(".").at(-1), className, exe && win32.basename(exe)];
  return names.some((name) => !!name && wanted.has(compact(name)));
}

/** Windows doesn't say whose a notification is, but in its words. */
export function isIgnoredNotification(
  { app, text }: { app: string; text: string },
  ignore: readonly string[],
): boolean {
  return app === "" ? ignore.some((name) => compact(text).includes(compact(name))) : isIgnored({ app }, ignore);
}
