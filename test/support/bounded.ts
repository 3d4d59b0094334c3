/** For a program that is waited for synchronously. That stops the event loop, and with it the test's own time-out. */
export const BOUNDED = { timeout: 150_000, killSignal: "SIGKILL" } as const;
