import type { Label, Monitor, PersonInput } from "../../../streams/ports.js";
import type { Veiled } from "../../veil.js";

export type Command =
  | { kind: "show"; name: string; label: Label; monitor: Monitor }
  | { kind: "hide"; name: string }
  /** Answered by the list of the labels that it has hidden. */
  | { kind: "veil" }
  | { kind: "unveil" }
  /** Answered by `notified` or `unnotified`. */
  | { kind: "notify"; title: string; body: string }
  /** `details`: for the person's keys and buttons, and not only for signs of them. */
  | { kind: "listen"; to: Listening; on: boolean };

export type Listening = "signs" | "details";

/** `session`: it may have been locked or unlocked. */
export type Notice =
  "ready" | "refused" | "notified" | "unnotified" | "session" | "key" | "pointer" | "escape" | Veiled[] | PersonInput;
