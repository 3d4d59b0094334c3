/** How far the person lets a connection go with each application. */
import { win32 } from "node:path";
import { fold } from "../../../streams/text.js";
import { type Apps, LEVELS, type Level, type Settings } from "../../base/config/settings.js";

/** Each of these is a name by which the person may list it. */
export interface Application {
  app: string;
  exe?: string;
  className?: string;
  aliases?: readonly string[];
}

export type AppPolicy = Pick<Settings, "ignore" | "apps" | "confinements">;

/** Stands for all that is no known application's, such as the desktop's background and its shortcuts. */
export const ELSEWHERE: Application = { app: "" };
/** Nothing tells whose text it holds, so it is listed as an application of its own. */
export const CLIPBOARD: Application = { app: "clipboard" };

const MIMO_NAMES = ["MiMo Desktop", "Xiaomi MiMo", "Xiaomi MiMo AI", "Xiaomi MiMo Desktop"];
export const mimoOf = ({ mimo_executable: exe }: Settings): Application => ({ app: "MiMo", exe, aliases: MIMO_NAMES });

const compact = (name: string): string =>
  fold(name)
    .replaceAll("\\", "/")
    .replace(/\.exe$|[^\p{L}\p{N}/]/gu, "");

function namesOf({ app, exe = "", className = "", aliases = [] }: Application): string[] {
  return [app, app.split(".").at(-1) as string, className, exe, win32.basename(exe), ...aliases]
    .map(compact)
    .filter(Boolean);
}

export const isCalled = (application: Application, name: string): boolean =>
  namesOf(application).includes(compact(name));

/** One list of the person's: the levels of the names in it, and that of all others. */
interface Listing {
  named: [name: string, level: Level][];
  rest: Level;
}

const listings = new WeakMap<AppPolicy, Listing[]>();

function listingsOf(policy: AppPolicy): Listing[] {
  const toListing = ({ "*": rest = "use", ...named }: Apps): Listing => ({
    named: Object.entries(named).map(([name, level]) => [compact(name), level]),
    rest,
  });
  const { ignore, apps, confinements = [] } = policy;
  const all = listings.get(policy) ?? [
    { named: ignore.map((name) => [compact(name), "none"]), rest: "use" },
    ...[apps, ...confinements].map(toListing),
  ];
  listings.set(policy, all);
  return all;
}

/** Where several names or lists give it a level, the lowest counts. */
export function levelOf(application: Application, policy: AppPolicy): Level {
  const names = namesOf(application);
  const levels = listingsOf(policy).flatMap(({ named, rest }) => {
    const own = named.filter(([name]) => names.includes(name)).map(([, level]) => level);
    return own.length > 0 ? own : rest;
  });
  return LEVELS.find((level) => levels.includes(level)) as Level;
}

/** Whether it is neither read nor driven. */
export const isIgnored = (application: Application, policy: AppPolicy): boolean =>
  levelOf(application, policy) === "none";

/** Windows doesn't say whose a notification is, but in its words. */
export function isIgnoredNotification({ app, text }: { app: string; text: string }, policy: AppPolicy): boolean {
  const isNamed = ([name, level]: Listing["named"][number]): boolean =>
    level === "none" && compact(text).includes(name);
  return isIgnored({ app }, policy) || (app === "" && listingsOf(policy).some(({ named }) => named.some(isNamed)));
}

/** Whether its own flags or variables allow the connection less than others get. */
export const isConfined = ({ confinements = [] }: AppPolicy): boolean => confinements.length > 0;
