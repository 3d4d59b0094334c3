/** What background input does to the rest of the desktop, and no table can foresee. */

import { distinctUntilChanged, filter, map, type Subscription, take } from "rxjs";
import type { WindowInfo, WindowList } from "../../../streams/ports.js";
import type { LookingCall } from "../call/call.js";
import { windowLabel } from "../render/lines.js";
import { whyNoForeground } from "./permission.js";

/** Past this it is a fight, with the application or with a person who wants that window. */
const MAX_HANDBACKS = 2;

/** Hands the focus back as soon as the application takes it, as a dialog does that has just opened. */
export class Bystander {
  private readonly before: WindowList;
  private readonly watching: Subscription;
  private taken?: { by: WindowInfo; handedBack: Promise<boolean> };

  constructor(
    private readonly call: LookingCall,
    private readonly window: WindowInfo,
  ) {
    const { watcher, backend, name: isolated } = call.desktop;
    this.before = watcher.list;
    const persons = isolated === undefined ? watcher.window(this.before.active) : undefined;
    this.watching = watcher.lists$
      .pipe(
        map(({ windows, active }) => windows.find(({ id }) => id === active)),
        distinctUntilChanged((one, other) => one?.id === other?.id),
        filter((active): active is WindowInfo => active?.pid === window.pid && persons?.pid !== window.pid),
        take(MAX_HANDBACKS),
      )
      .subscribe((by) => {
        if (!persons) return;
        const asked = backend.windows.activate(persons.id, call.signal);
        this.taken = { by, handedBack: asked.then(() => true).catch(() => false) };
      });
  }

  stop(): void {
    this.watching.unsubscribe();
  }

  /** Stops, and gives what the result's first line must add. */
  async report(seemsLost: boolean): Promise<string> {
    this.stop();
    const { call, window, before, taken } = this;
    const { list } = call.desktop.watcher;
    const isNewMenu = ({ id, kind, pid }: WindowInfo): boolean =>
      kind === "popup" && pid === window.pid && !before.windows.some((each) => each.id === id);
    const notes: string[] = [];
    if (taken) {
      const isBack = (await taken.handedBack) && list.active === before.active;
      notes.push(`${windowLabel(taken.by)} took the focus${isBack ? ", which was handed back" : ""}`);
    }
    if (list.windows.some(isNewMenu)) notes.push("a menu opened, which may hold the keyboard until it is closed");
    if (seemsLost) {
      const cure = whyNoForeground(call) ? "" : ' before you try route "foreground"';
      notes.push(`no change was seen, so it may have been ignored: check with shot${cure}`);
    }
    return notes.map((note) => `; ${note}`).join("");
  }
}
