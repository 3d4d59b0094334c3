/** A flow lets other jobs in between its steps, but not into the programs in which it is working. */
import { DeskError } from "../../../streams/errors.js";
import type { WindowInfo } from "../../../streams/ports.js";
import { quote } from "../../../streams/text.js";

/** One run of a flow. */
export interface Claimant {
  name: string;
}

export class Claims {
  private readonly byPid = new Map<number, Claimant>();

  /** Throws `busy` if another has the window's program. A run that asks has it from then on. */
  enter({ pid, app }: WindowInfo, asker: Claimant | undefined): void {
    const holder = this.byPid.get(pid);
    if (holder && holder !== asker)
      throw new DeskError(
        "busy",
        `The flow ${quote(holder.name)} is working in ${quote(app)}. Try again when it has ended.`,
      );
    if (asker && pid !== 0) this.byPid.set(pid, asker);
  }

  release(run: Claimant): void {
    for (const [pid, holder] of this.byPid) if (holder === run) this.byPid.delete(pid);
  }
}
