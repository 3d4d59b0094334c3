/**
 * A connection to an application's own socket. A scan asks every element the same few questions, and `dbus-native`
 * spends longer on each header than the application does on the answer. So here it encodes each question once, and
 * decodes only the bodies of plain answers.
 */
import { createConnection, type Socket } from "node:net";
import { type Message, messageType } from "dbus-native";
import BodyReader from "dbus-native/lib/dbus-buffer.js";
import authenticate from "dbus-native/lib/handshake.js";
import codec from "dbus-native/lib/message.js";

const VALUES = { plainValues: true };
/** Places in a message. Header fields follow the fixed part; each starts, as the body does, at a multiple of 8. */
const AT = { bodyLength: 4, serial: 8, fieldsLength: 12, fields: 16 };
/** A field starts with its code and its type's signature. */
const fieldStart = (code: number, type: string): number => Buffer.from([code, 1, type.charCodeAt(0), 0]).readInt32LE();
const PATH = fieldStart(1, "o");
const REPLY_SERIAL = fieldStart(5, "u");
const SIGNATURE = fieldStart(8, "g");
const LITTLE_ENDIAN = "l".charCodeAt(0);
/** D-Bus itself allows no longer message. */
const MAX_MESSAGE_BYTES = 2 ** 27;

/** This is how dbus-native reports a closed connection. */
const CLOSED = { code: "ECONNCLOSED" };

type Answered = (error: { dbusName?: string; code?: string } | null, ...values: unknown[]) => void;

const padded = (length: number): number => Math.ceil(length / 8) * 8;

/** Calls without their paths. Only those with no arguments of their own are kept, and the source names them all. */
const questions = new Map<string, Buffer>();

function question({ interface: face, member, signature, body }: Message): Buffer {
  const key = !signature ? `${face}.${member}` : member === "Get" ? `${body?.[0]} ${body?.[1]}` : "";
  const bytes = questions.get(key) ?? codec.marshall({ interface: face, member, signature, body, serial: 1 });
  if (key) questions.set(key, bytes);
  return bytes;
}

export class Peer {
  private readonly socket: Socket;
  private readonly pending = new Map<number, Answered>();
  private serial = 0;
  private greeted = false;
  /** The calls of one turn leave in one write. */
  private batch: { path: string; question: Buffer; serial: number }[] = [];
  /** The start of a message, and how many more bytes it needs. */
  private parts: Buffer[] = [];
  private wanted = AT.fields;

  constructor(path: string, closed: () => void) {
    const socket = createConnection(path);
    this.socket = socket;
    socket.on("error", () => socket.destroy());
    socket.on("close", () => {
      closed();
      for (const answered of this.pending.values()) answered(CLOSED);
      this.pending.clear();
    });
    authenticate(socket, { authMethods: ["EXTERNAL"] }, (error) => {
      this.greeted = !error;
      if (error) socket.destroy();
      else socket.on("data", (chunk) => this.receive(chunk)).resume();
      this.flush();
    });
  }

  invoke(message: Message, answered: Answered): void {
    if (this.socket.destroyed) {
      process.nextTick(answered, CLOSED);
      return;
    }
    this.serial = (this.serial % 0x7fffffff) + 1;
    const { serial } = this;
    this.batch.push({ path: message.path ?? "/", question: question(message), serial });
    if (this.batch.length === 1) process.nextTick(() => this.flush());
    this.pending.set(serial, answered);
  }

  close(): void {
    this.socket.destroy();
  }

  private flush(): void {
    if (!this.greeted || this.batch.length === 0) return;
    const field = (path: string): number => padded(8 + path.length + 1);
    const out = Buffer.alloc(this.batch.reduce((sum, call) => sum + field(call.path) + call.question.length, 0));
    const words = new DataView(out.buffer, out.byteOffset, out.length);
    let at = 0;
    for (const { path, question, serial } of this.batch) {
      // The question goes where its fields belong, and its fixed part is then moved in front of the path.
      const shift = field(path);
      out.set(question, at + shift);
      out.copyWithin(at, at + shift, at + shift + AT.fields);
      out.fill(0, at + AT.fields, at + AT.fields + shift);
      words.setUint32(at + AT.serial, serial, true);
      words.setUint32(at + AT.fieldsLength, words.getUint32(at + AT.fieldsLength, true) + shift, true);
      words.setInt32(at + AT.fields, PATH, true);
      words.setUint32(at + AT.fields + 4, path.length, true);
      out.write(path, at + AT.fields + 8, "latin1");
      at += shift + question.length;
    }
    this.batch = [];
    this.socket.write(out);
  }

  private receive(chunk: Buffer): void {
    this.parts.push(chunk);
    this.wanted -= chunk.length;
    if (this.wanted > 0) return;
    const bytes = this.parts.length > 1 ? Buffer.concat(this.parts) : chunk;
    const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    let [at, size] = [0, AT.fields];
    try {
      while (at + size <= bytes.length) {
        const little = bytes[at] === LITTLE_ENDIAN;
        const body = AT.fields + padded(words.getUint32(at + AT.fieldsLength, little));
        size = body + words.getUint32(at + AT.bodyLength, little);
        if (size > MAX_MESSAGE_BYTES) throw new Error("The message is too long.");
        if (at + size > bytes.length) break;
        this.deliver(bytes, words, at, at + body, at + size);
        at += size;
        size = AT.fields;
      }
    } catch {
      // Nothing after a malformed message can be trusted. Its calls fail, and the next go through the bus.
      this.close();
    }
    this.parts = at < bytes.length ? [bytes.subarray(at)] : [];
    this.wanted = at + size - bytes.length;
  }

  private deliver(bytes: Buffer, words: DataView, at: number, body: number, end: number): void {
    const fields = at + AT.fields;
    // libdbus, which the bridge uses, gives such an answer these two fields and no other.
    const plain =
      bytes[at] === LITTLE_ENDIAN &&
      bytes[at + 1] === messageType.methodReturn &&
      body >= fields + 16 &&
      words.getInt32(fields, true) === REPLY_SERIAL &&
      words.getInt32(fields + 8, true) === SIGNATURE;
    if (plain) {
      const signature = bytes.toString("latin1", fields + 13, fields + 13 + (bytes[fields + 12] as number));
      const values = new BodyReader(bytes.subarray(body, end), 0, VALUES).read(signature);
      this.take(words.getUint32(fields + 4, true))?.(null, ...values);
    } else {
      const { replySerial = 0, errorName, body: values = [] } = codec.unmarshall(bytes.subarray(at, end), VALUES);
      this.take(replySerial)?.(errorName ? { dbusName: errorName } : null, ...values);
    }
  }

  private take(serial: number): Answered | undefined {
    const answered = this.pending.get(serial);
    this.pending.delete(serial);
    return answered;
  }
}
