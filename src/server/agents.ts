/** An agent that works from a shell has a new connection for each command, and this is what lasts between them. */
import { Recent } from "../../streams/recent.js";
import type { Session } from "../engine/call/session.js";

export const MAX_AGENTS = 32;
/** The journal keeps events for as long, and a window that was chosen before that is hardly the one meant. */
export const FORGET_MS = 30 * 60_000;

/** All else, such as the folder, the settings and the guards, is each command's own. */
const LASTING = ["connectedAt", "consents", "working", "activeThen", "desktop", "watches", "told", "seen"] as const;

type Lasting = Record<string, unknown>;

export class Agents {
  private readonly known = new Recent<string, { lasting: Lasting; usedAt: number }>(MAX_AGENTS);

  constructor(private readonly now: () => number) {}

  /** Makes a new session go on from its agent's earlier ones. Commands that run at once see each other's changes. */
  join(session: Session): Session {
    const { agent } = session;
    if (agent === undefined) return session;
    for (const [name, { usedAt }] of this.known) if (this.now() - usedAt > FORGET_MS) this.known.delete(name);
    const lasting: Lasting =
      this.known.get(agent)?.lasting ?? Object.fromEntries(LASTING.map((field) => [field, session[field]]));
    this.known.set(agent, { lasting, usedAt: this.now() });
    for (const field of LASTING)
      Object.defineProperty(session, field, {
        enumerable: true,
        get: () => lasting[field],
        set: (value) => {
          lasting[field] = value;
        },
      });
    return session;
  }
}
