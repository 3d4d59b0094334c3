/** What the soak needs of a system. */
import type { Speaker } from "../support/fixture.js";
import type { Product } from "../support/product.js";

export interface Application extends Speaker {
  title: string;
  /** Kills it. */
  stop(): Promise<void>;
}

/** A part of the desktop that can be killed. No application is readable afterwards. */
export interface Part {
  name: string;
  kill(): Promise<void>;
  /** Resolves when applications can be started again. */
  restore(): Promise<void>;
}

export interface Machine {
  product: Product;
  /** Another daemon on the same desktop. */
  secondProduct(): Promise<Product>;
  /** The names of its desktop helper and its accessibility helper. */
  helpers: [string, string];
  /** The relays that can be measured. */
  relays: string[];
  parts: Part[];
  /** The first is the one for the applications that stay. */
  toolkits: string[];
  open(toolkit: string, title: string): Promise<Application>;
  /** Pids are those that the product's processes have for themselves. They are killed in order, at once. */
  kill(pids: number[]): Promise<void>;
  handles(pids: number[]): Promise<number[]>;
  /** The keys and buttons that the system takes to be held. */
  down(): Promise<string[]>;
  stop(): Promise<void>;
}

export interface MachineOptions {
  /** The product's settings and variables, given how the machine writes a path. */
  config(path: (file: string | URL) => string): object;
  env(path: (file: string | URL) => string): Record<string, string>;
}
