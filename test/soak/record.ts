/** What a soak did, and what it found. */
import type { Connection, Result } from "../support/product.js";

export const PROMISES = {
  answers: "answers every call, and recovers from every kill",
  flat: "keeps memory and handles flat",
  keys: "leaves no key or button down",
  once: "delivers no action twice, and none that it denied",
  orphans: "leaves no orphan",
  losses: "counts every loss",
  mirror: "ends with the mirror equal to a scan",
};
export type Promised = keyof typeof PROMISES;

const KEPT_FINDINGS = 200;

export class Record {
  readonly findings: { broken: Promised; text: string }[] = [];
  readonly counts = new Map<string, number>();
  /** By tool, code and message. Most are the right answer to a fault. */
  readonly failures = new Map<string, number>();
  private readonly conclusions: string[] = [];
  private readonly started = performance.now();

  get seconds(): number {
    return (performance.now() - this.started) / 1000;
  }

  say(text: string): void {
    process.stdout.write(`${this.seconds.toFixed(0).padStart(5)} s  ${text}\n`);
  }

  /** For the end of the summary. */
  conclude(text: string): void {
    this.conclusions.push(text);
  }

  count(what: string, more = 1): void {
    this.counts.set(what, (this.counts.get(what) ?? 0) + more);
  }

  find(broken: Promised, text: string): void {
    if (this.findings.length >= KEPT_FINDINGS) return;
    this.findings.push({ broken, text });
    this.say(`FOUND ${text}`);
  }

  /** Runs a check, whose error is a finding. */
  async check(promised: Promised, check: () => Promise<unknown>): Promise<void> {
    await check().catch((error) => this.find(promised, error.message));
  }

  /** A call may fail, but must be answered within a host's 60 s and by its schema: else this rejects. */
  async call(client: Connection, tool: string, args: { [name: string]: unknown } = {}): Promise<Result> {
    const result = await client.call(tool, args).catch((cause) => {
      throw new Error(`${tool} ${JSON.stringify(args)}: ${cause.message}`);
    });
    this.count("calls");
    if (!result.isError) return result;
    const { code, message, error } = result.error ?? {};
    if (!code || /failed unexpectedly/.test(result.text)) this.find("answers", `${tool}: ${result.text}`);
    const kind = `${tool} ${code}: ${(message ?? error)?.replace(/"[^"]*"|\w*\d\w*/g, "_").slice(0, 110)}`;
    this.failures.set(kind, (this.failures.get(kind) ?? 0) + 1);
    this.count("calls that failed");
    return result;
  }

  summary(): string {
    const table = (counts: Map<string, number>) =>
      [...counts].sort().map(([what, count]) => `${String(count).padStart(10)}  ${what}`);
    return [...table(this.failures), "", ...table(this.counts), "", ...this.conclusions].join("\n");
  }
}
