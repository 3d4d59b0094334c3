import type { Observable } from "rxjs";
import type { Ports } from "../../streams/ports.js";
import type { Member } from "./protocol.js";

/** Whatever stands behind a port. */
export interface Remote {
  call(member: Member, args: unknown[], signal: AbortSignal): Promise<unknown>;
  observe(member: Member): Observable<unknown>;
}

/** Any port, by the conventions of streams/ports.ts. What `own` has, or sets to undefined, is not asked of the remote. */
export function proxyPort<Name extends keyof Ports>(
  port: Name,
  remote: Remote,
  own: Partial<Ports[Name]> = {},
): Ports[Name] {
  return new Proxy(own as Ports[Name], {
    get(target, name): unknown {
      // `await` and JSON.stringify probe for these two.
      if (typeof name === "symbol" || name in target || name === "then" || name === "toJSON") {
        return Reflect.get(target, name);
      }
      if (name.endsWith("$")) return remote.observe({ port, name });
      return (...args: unknown[]) => remote.call({ port, name }, args.slice(0, -1), args.at(-1) as AbortSignal);
    },
  });
}
