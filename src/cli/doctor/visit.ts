/** A visit to one of Windows' own programs, which acts only in a window that it has opened. */
import { hasCode, messageOf } from "../../../streams/errors.js";
import type { Element, Window } from "../../../streams/model.js";
import { type DaemonClient, succeeded } from "../../client/client.js";
import type { Finding } from "./report.js";
import { eventually, OneWindow } from "./subject.js";

/** Ends a job that can't be tried, which is no failure. */
export class Skipped extends Error {}

export class Visit {
  private opened?: OneWindow;
  /** What the job is doing, for the report of a failure. */
  step = "starting it";

  /** `folder` is a new one, for the job's files. Its name is in no other window's title. */
  constructor(
    private readonly client: DaemonClient,
    readonly folder: string,
  ) {}

  async windows(): Promise<Window[]> {
    return succeeded(await this.client.call("windows")).data?.windows as Window[];
  }

  /** Launches the program, and gives the new window that `isIts`. Any other is never touched. */
  async open(command: string, args: string[], isIts: (window: Window) => boolean): Promise<OneWindow> {
    const before = new Set((await this.windows()).map(({ id }) => id));
    try {
      succeeded(await this.client.call("launch", { command, args }));
    } catch (error) {
      throw hasCode(error, "not_found") ? new Skipped("it is not installed") : error;
    }
    let own: Window[] = [];
    await eventually(async () => {
      own = (await this.windows()).filter(isIts);
      return own.length === 0 && "No window of it is listed.";
    });
    const fresh = own.find(({ id }) => !before.has(id));
    if (!fresh) throw new Skipped("it was shown in a window that you had open, which is left alone");
    this.opened = new OneWindow(this.client, fresh.id);
    return this.opened;
  }

  /** The window as it is now, or undefined once it has closed. */
  async now(): Promise<Window | undefined> {
    return (await this.windows()).find(({ id }) => id === this.opened?.name);
  }

  /** Waits for an element, which is told by no word of the display language. */
  async element(what: string, isIt: (element: Element) => boolean): Promise<Element> {
    this.step = `looking for ${what}`;
    let found: Element | undefined;
    await eventually(async () => {
      found = (await this.elements()).find(isIt);
      return !found && "It is not in the map.";
    });
    return found as Element;
  }

  async elements(): Promise<Element[]> {
    return (await this.opened?.elements({ refresh: true, limit: 500 })) ?? [];
  }

  async close(): Promise<void> {
    this.step = "closing it";
    await this.opened?.call("windows", { action: "close" });
    await eventually(async () => (await this.now()) && "Its window is still open.");
  }

  /** A failure says how many elements of each role the window has, and none of their text. */
  async failure(error: unknown): Promise<Finding> {
    if (error instanceof Skipped) return { status: "skip", detail: error.message };
    const roles = (await this.elements().catch(() => [])).map(({ role }) => role);
    const census = [...new Set(roles)].map((role) => `${roles.filter((each) => each === role).length} ${role}`);
    const left = this.opened ? ` Its window is left open, and has ${census.join(", ") || "no elements"}.` : "";
    return { status: "fail", detail: `It failed while ${this.step}.${left} ${messageOf(error)}` };
  }
}
