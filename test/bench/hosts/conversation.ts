import { setTimeout as delay } from "node:timers/promises";
import type { follow } from "../../support/product.js";
import type { OfferedTool } from "./dialects.js";
import type { Model, Turn } from "./model.js";
import type { HostProgram } from "./programs.js";

/** For a host's start, and for its longest call. */
export const TURN_MS = 120_000;

/** The model's side of a conversation. */
export class Conversation {
  turn!: Turn;
  /** The text of the first request. */
  opening = "";

  constructor(
    private readonly model: Model,
    private readonly running?: ReturnType<typeof follow>,
  ) {}

  /** What the host has printed. */
  get output(): string {
    return this.running ? this.running.output.stdout + this.running.output.stderr : "";
  }

  /** Waits for the first request, and loads our tools. A search says so if it has not waited long enough for them. */
  async begin(search: HostProgram["search"]): Promise<void> {
    this.opening = (await this.next()).text;
    if (!search) return;
    const deadline = performance.now() + TURN_MS;
    do await this.call(...search);
    while (this.turn.text.includes("Some MCP servers are still connecting") && performance.now() < deadline);
  }

  async next(): Promise<Turn> {
    const late = delay(TURN_MS, "has sent the model nothing", { ref: false });
    const ended = this.running?.ended.then(({ code }) => `has ended with ${code}`) ?? late;
    const outcome = await Promise.race([this.model.next(), late, ended]);
    if (typeof outcome === "string") throw new Error(`The host ${outcome}. It wrote: ${this.output.slice(-1500)}`);
    this.turn = outcome;
    return outcome;
  }

  /** One of our tools, under whatever name the host has given it. */
  ours(name: string): OfferedTool | undefined {
    const whole = new RegExp(`^(mcp_+)?deskwatch_*${name}$`);
    return this.turn.tools.find((tool) => whole.test(`${tool.namespace ?? ""}${tool.name}`));
  }

  /** Asks for one of our tools, or else of the host's own, and gives the request that brings its result. */
  call(name: string, args: object | string = {}): Promise<Turn> {
    const tool = this.ours(name) ?? this.turn.tools.find((each) => each.name === name);
    if (!tool) throw new Error(`The model is not offered ${name}, only ${this.turn.tools.map((each) => each.name)}.`);
    this.turn.answer({ tool, args, id: `call_${crypto.randomUUID().slice(0, 8)}` });
    return this.next();
  }

  /** Ends the model's turn. */
  rest(): void {
    this.turn.answer({ text: "That is all." });
  }

  /** Ends the model's turn, upon which a headless host must end by itself. */
  async finish(): Promise<void> {
    this.rest();
    if (!this.running) return;
    const result = await Promise.race([this.running.ended, delay(TURN_MS, undefined, { ref: false })]);
    if (result?.code !== 0) throw new Error(`The host has not ended well. It wrote: ${this.output.slice(-1500)}`);
  }
}
