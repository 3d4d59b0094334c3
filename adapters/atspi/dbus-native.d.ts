/** The parts of `dbus-native` that it exports without types. */
declare module "dbus-native/lib/handshake.js" {
  import type { Socket } from "node:net";

  export default function authenticate(socket: Socket, options: object, done: (error: Error | null) => void): void;
}

declare module "dbus-native/lib/message.js" {
  import type { Message } from "dbus-native";

  const codec: {
    marshall(message: Message): Buffer;
    unmarshall(bytes: Buffer, options: object): Message;
  };
  export default codec;
}

declare module "dbus-native/lib/dbus-buffer.js" {
  export default class BodyReader {
    constructor(bytes: Buffer, start: number, options: object);
    read(signature: string): unknown[];
  }
}
