/** Which window is that of a program that was just started. */
import type { Likeness } from "../../../adapters/program.js";
import type { WindowInfo, WindowList } from "../../../streams/ports.js";
import { fold } from "../../../streams/text.js";
import type { LookingCall } from "../call/call.js";
import { isOfHost } from "../pipeline/guards.js";

/** After a launcher has ended: how long a new window that is like the program is waited for, before any other counts. */
const HANDOVER_MS = 1500;
/** How long any new window is waited for, before an old one counts that shows no clear sign of the request. */
const GUESS_MS = 5000;
/** A splash screen counts as the program's window only if no other has come within this time. */
const SPLASH_MS = 20_000;

export interface Started {
  at: number;
  pid: number;
  like: Likeness;
  forget(): void;
  ended?: { code: number | string; at: number };
}

export interface Answering {
  window: WindowInfo;
  /** Nothing shows that it has taken the request. */
  isGuess?: true;
}

function isLike(window: WindowInfo, { app, name, document }: Likeness): boolean {
  const title = fold(window.title);
  // A launcher's name may be the start of its program's, as "firefox" is of "firefox-esr".
  const isApp = (own: string): boolean => !!app && `${fold(own)}-`.startsWith(`${fold(app)}-`);
  const words = (text: string): string =>
    ` ${fold(text)
      .replace(/[^\p{L}\p{N}]+/gu, " ")
      .trim()} `;
  const isTitled = (!!name && title.endsWith(fold(name))) || (!!document && words(title).includes(words(document)));
  return isApp(window.app) || isApp(window.className) || isTitled;
}

/** An old window that has taken the request over, `waitedMs` after the launcher's end. */
async function takenOver(
  call: LookingCall,
  like: Likeness,
  before: WindowList,
  windows: WindowInfo[],
  waitedMs: number,
): Promise<Answering | undefined> {
  const { active } = call.desktop.watcher.list;
  const hasStirred = ({ id, title, minimized }: WindowInfo): boolean => {
    const was = before.windows.find((each) => each.id === id);
    return (id === active && id !== before.active) || title !== was?.title || (was.minimized && !minimized);
  };
  const alike = windows.filter((window) => isLike(window, like));
  const stirred = alike.find(hasStirred);
  if (stirred) return { window: stirred };
  if (waitedMs < GUESS_MS) return undefined;
  const { name, document } = like;
  // A document's program may be slow to open another window, so only one that shows the document will do.
  const idle = alike.find((window) => !document || isLike(window, { document }));
  if (idle) return { window: idle, isGuess: true };
  const front = name || document ? undefined : windows.find((window) => window.id === active && hasStirred(window));
  // The agent's terminal changes its title all the time.
  return front && !(await isOfHost(call, front)) ? { window: front, isGuess: true } : undefined;
}

/** The program's window: its own or a descendant's, or, where it handed over and ended, the one that then answered. */
export async function launchedWindow(
  call: LookingCall,
  started: Started,
  before: WindowList,
): Promise<Answering | undefined> {
  const { watcher, backend } = call.desktop;
  const { pid, like, ended } = started;
  const windows = (await watcher.relist(call.signal)).windows.filter(
    ({ kind, splash }) => kind !== "popup" && (!splash || call.core.clock.now() - started.at > SPLASH_MS),
  );
  const fresh = windows.filter(({ id }) => !before.windows.some((each) => each.id === id));
  for (const window of fresh) {
    if (window.pid === pid || (await backend.windows.ancestors(window.pid, call.signal)).includes(pid))
      return { window, isGuess: window.splash };
  }
  if (ended?.code !== 0) return undefined;
  const waitedMs = call.core.clock.now() - ended.at;
  const alike = fresh.find((window) => isLike(window, like));
  if (alike || waitedMs < HANDOVER_MS) return alike && { window: alike };
  const others = windows.filter((window) => !fresh.includes(window));
  const old = await takenOver(call, like, before, others, waitedMs);
  return fresh[0] && (!old || old.isGuess) ? { window: fresh[0], isGuess: true } : old;
}
