/** The longest text that the clipboard port reads or writes, in UTF-16 units. Longer is `invalid`. */
export const CLIPBOARD_CHARS = 1_000_000;

export interface Clipboard {
  /** Null when it holds no text, or text that its owner marks as secret. `unresponsive` if the owner is silent. */
  getText(signal: AbortSignal): Promise<string | null>;
  /** Resolves once another application can paste `text`. */
  setText(text: string, signal: AbortSignal): Promise<void>;
  /**
   * Sets the present content aside, and offers `text` in its place. Content that is a secret, or too large or too slow
   * to set aside, stays where it is unless `mayLose` is true. The result says whether `text` is offered.
   */
  lend(text: string, mayLose: boolean, signal: AbortSignal): Promise<boolean>;
  /** Waits up to `waitMs` until the lent text has been fetched, then puts the old content back. */
  restore(waitMs: number, signal: AbortSignal): Promise<{ fetched: boolean; restored: boolean }>;
  /** Whether its content would end with this helper. Windows, which keeps the content itself, lacks this. */
  isHeld?(signal: AbortSignal): Promise<boolean>;
}
