import { once } from "node:events";

/** Waits for a slow reader, so that output never piles up. */
export async function print(text: string): Promise<void> {
  if (!process.stdout.write(`${text}\n`)) await once(process.stdout, "drain");
}

/** For the person, apart from the result. */
export function note(text: string): void {
  process.stderr.write(`deskwatch: ${text}\n`);
}
