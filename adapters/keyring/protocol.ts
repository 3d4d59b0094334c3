export type KeyringRequest =
  { kind: "read" | "remove"; name: string } | { kind: "write"; name: string; text: string } | { kind: "list" };

/** `entries` has the one that was read or removed, or all of them. `code` is the library's. */
export type KeyringAnswer = { entries: { name: string; text: string }[] } | { code: string; message: string };
