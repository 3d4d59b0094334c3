/** Waiting for the command that was entered into a terminal, so that the answer has all its output. */
import { findView } from "../../../streams/mirror/view.js";
import { lastLine, type Output } from "../../../streams/output.js";
import type { LookingCall } from "../call/call.js";
import { type Found, HINTS_ONLY, until } from "../windows/look.js";

/** How long a command is waited for, unless the call says so. */
export const COMMAND_WAIT_S = 10;
/** The signs with which the prompts of shells and interpreters end. */
const PROMPT_END = /[$#%>❯➜λ»]$/u;
/** A line with which a command asks for something, and then waits. */
const QUESTION = /(pass(word|phrase)[^:]*:|\[y\/n\]:?|\(y(es)?\/no?\b.*\)\??|^\w+: .*\?)$/i;

const endOf = ({ from, text }: Output): number => from + text.length;

/**
 * Gives a function that waits until the terminal shows a prompt like its present one, or a question, and tells whether
 * it does. Undefined if it shows no prompt now, as when an editor runs in it.
 */
export function promptAgain(
  call: LookingCall,
  { mirror, view }: Found,
): ((ms: number) => Promise<boolean>) | undefined {
  const before = view.output;
  const sign = before && PROMPT_END.exec(before.text)?.[0];
  if (!sign) return undefined;
  const isOver = async (): Promise<true | undefined> => {
    await mirror.refresh(HINTS_ONLY, call.signal);
    await mirror.reread(view.id, call.signal);
    const now = findView(mirror.view, view.ref)?.output;
    if (!now || !call.desktop.watcher.window(mirror.window.id)) return true;
    const line = lastLine(now.text);
    const isEcho =
      endOf(now) - line.length === endOf(before) - lastLine(before.text).length && endOf(now) > endOf(before);
    // A progress figure ends as the prompt of zsh does.
    const isPrompt = line.endsWith(sign) && !/\d%$/.test(line);
    return (!isEcho && (isPrompt || QUESTION.test(line))) || undefined;
  };
  return async (ms) => !!(await until(call, ms, isOver, HINTS_ONLY));
}
