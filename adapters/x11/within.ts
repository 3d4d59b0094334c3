import { firstValueFrom, type Observable, takeUntil, timer } from "rxjs";

/** Gives the first value, or undefined if none comes within `ms`. */
export function within<T>(ms: number, values$: Observable<T>): Promise<T | undefined> {
  return firstValueFrom(values$.pipe(takeUntil(timer(ms))), { defaultValue: undefined });
}
