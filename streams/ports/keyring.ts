/** A password, and where it may be typed. The keyring holds both, so no file can tie it to anything else. */
export interface Secret {
  value: string;
  /** The application's name, as in `apps`. */
  app: string;
  /** For a field in a page: what the page's address must begin with. */
  site?: string;
}

/** The system's keyring: Credential Manager, or the Secret Service. */
export interface Keyring {
  /** Null if there is none of that name. `blocked` while the keyring is locked, `unsupported` where there is none. */
  read(name: string, signal: AbortSignal): Promise<Secret | null>;
}
