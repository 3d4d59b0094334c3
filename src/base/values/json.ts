/** Undefined for a text that is not JSON. The relay loads this, so it imports nothing. */
export function parseJson<T = unknown>(text: string): T | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
