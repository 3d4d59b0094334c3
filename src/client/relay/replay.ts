import { type Id, isRequest, listenOf, type Message, type Request } from "../../protocol/jsonrpc.js";

const OWN_ID = "deskwatch-replay ";

function updated(uri: string, _meta?: Record<string, unknown>): Message {
  return { jsonrpc: "2.0", method: "notifications/resources/updated", params: { uri, _meta } };
}

/** What a client has set up with its daemon, kept to be set up again with the next one. */
export class Replay {
  private initialize: Request | undefined;
  private readonly subscribed = new Map<string, Request>();
  private readonly listens = new Map<Id, Request>();

  get hasSubscriptions(): boolean {
    return this.subscribed.size + this.listens.size > 0;
  }

  /** Notes a request that the daemon has accepted. Only those are kept, so the daemon's bounds hold here too. */
  accepted(request: Request): void {
    const uri = String(request.params?.uri);
    if (request.method === "initialize") this.initialize = request;
    if (request.method === "resources/subscribe") this.subscribed.set(uri, request);
    if (request.method === "resources/unsubscribe") this.subscribed.delete(uri);
    if (request.method === "subscriptions/listen") this.listens.set(request.id, request);
  }

  ended(id: Id): void {
    this.listens.delete(id);
  }

  /** What to send first to a new daemon. A listen keeps its id, which its notifications carry. */
  script(): Message[] {
    const handshake: Message[] = this.initialize
      ? [
          { ...this.initialize, id: OWN_ID },
          { jsonrpc: "2.0", method: "notifications/initialized" },
        ]
      : [];
    const subscribes = [...this.subscribed].map(([uri, request]) => ({ ...request, id: OWN_ID + uri }));
    return [...handshake, ...subscribes, ...this.listens.values()];
  }

  /**
   * For the daemon's answer to the script, what the client gets in its place: word that each resource may have changed
   * meanwhile. Undefined for any other message.
   */
  replace(message: Message): Message[] | undefined {
    const listen = listenOf(message);
    if (listen && this.listens.has(listen.id)) return listen.uris.map((uri) => updated(uri, message.params?._meta));
    if (isRequest(message) || typeof message.id !== "string" || !message.id.startsWith(OWN_ID)) return undefined;
    const uri = message.id.slice(OWN_ID.length);
    return uri ? [updated(uri)] : [];
  }
}
