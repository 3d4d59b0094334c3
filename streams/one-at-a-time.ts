const forget = (): void => {};

/** Runs work one piece at a time, in the order given. A failure is its caller's alone. Callers bound what waits. */
export class OneAtATime {
  private last: Promise<unknown> = Promise.resolve();

  run<T>(work: () => T | Promise<T>): Promise<T> {
    const turn = this.last.then(work);
    // Without its result, which may be a whole screenshot.
    this.last = turn.then(forget, forget);
    return turn;
  }
}
