import { abortError, DeskError } from "../../../streams/errors.js";
import { locate } from "../../base/home.js";
import type { ClientOptions } from "../../protocol/handshake.js";
import { type CallOutcome, DaemonClient, failureOf } from "../client.js";

/** A tool without a structured result gives its text, and `shot` its line of JSON beside the image. */
function resultOf(name: string, outcome: CallOutcome): Record<string, unknown> {
  if (outcome.isError) throw failureOf(outcome);
  const { text, data, image } = outcome;
  return { ...(data ?? (name === "shot" ? JSON.parse(text) : { text })), ...(image && { image }) };
}

/** A connection that is made again, at the next call, when its daemon has gone. */
export class Line {
  /** Whether the latest daemon was stopped on purpose. */
  stopped = false;
  private current: Promise<DaemonClient> | undefined;
  private closed = false;

  constructor(
    private readonly options: ClientOptions,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  client(): Promise<DaemonClient> {
    if (this.closed)
      return Promise.reject(new DeskError("cancelled", "This connection is closed. Call connect() again."));
    this.current ??= this.open().catch((error) => {
      this.current = undefined;
      throw error;
    });
    return this.current;
  }

  async call(name: string, args?: object, signal?: AbortSignal): Promise<Record<string, unknown>> {
    const client = await this.client();
    // The SDK never takes its listener off a signal, so it gets one that lasts for this call alone.
    const own = new AbortController();
    const abort = (): void => own.abort();
    signal?.addEventListener("abort", abort);
    try {
      signal?.throwIfAborted();
      return resultOf(name, await client.call(name, { ...args }, { signal: own.signal }));
    } catch (error) {
      if (signal?.aborted) throw abortError(signal);
      throw this.closed ? new DeskError("cancelled", "The connection was closed.", { delivered: "unknown" }) : error;
    } finally {
      signal?.removeEventListener("abort", abort);
    }
  }

  close(): void {
    this.closed = true;
    this.current?.then(
      (client) => client.close(),
      () => {},
    );
  }

  private async open(): Promise<DaemonClient> {
    const home = locate(this.env);
    if (home.doubt) throw new DeskError("ambiguous", home.doubt);
    const client = await DaemonClient.connect(this.options, home);
    this.stopped = false;
    client.mcp.onclose = () => {
      this.stopped = client.stopped;
      this.current = undefined;
    };
    for (const warning of client.warnings) process.emitWarning(warning, "deskwatch");
    return client;
  }
}
