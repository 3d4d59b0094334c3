/** What the clipboard port and its thread say to each other. */

export type Offer = { kind: "set"; text: string } | { kind: "lend"; text: string; mayLose: boolean };

export type Request = { kind: "get" | "restore" } | Offer;

/** After `deadline`, a time as `Date.now` gives it, the caller has given up, and nothing may be changed. */
export type Command = Request & { deadline: number };

export type Reply =
  /**
   * `text` answers `get`. `ok` is false if content could not be written, or not all of it put back. `spared`: a loan
   * would have lost the content, so that is still there.
   */
  | { kind: "done"; ok: boolean; text?: string; spared?: true }
  /** Another program has the clipboard open. */
  | { kind: "busy" };

/** Each command gets one reply, in order. */
export type Notice = Reply | { kind: "fetched"; by: number };
