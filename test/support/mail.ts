/** A mail server on loopback, with just what a mail program needs of POP3 and SMTP. */
import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { createInterface } from "node:readline";

/** `answerer` is called for each connection. What it gives is called for each line, and may stay silent. */
async function serveLines(greeting: string, answerer: () => (line: string) => string | undefined) {
  const sockets = new Set<Socket>();
  const server = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket.on("error", () => {}));
    const answer = answerer();
    socket.write(`${greeting}\r\n`);
    createInterface({ input: socket, crlfDelay: Infinity })
      .on("error", () => {})
      .on("line", (line) => {
        const reply = answer(line);
        if (reply) socket[line === "QUIT" ? "end" : "write"](`${reply.replaceAll("\n", "\r\n")}\r\n`);
      });
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const close = () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  return { port: (server.address() as AddressInfo).port, close };
}

export async function startMail(inbox: string[]) {
  const sent: string[] = [];
  const listed = (of: (message: string, at: number) => unknown) =>
    ["+OK", ...inbox.map((message, at) => `${at + 1} ${of(message, at)}`), "."].join("\n");
  const pop = await serveLines("+OK", () => (line) => {
    const [verb = "", number] = line.split(" ");
    const answers: Record<string, string> = {
      CAPA: "+OK\nUSER\nUIDL\n.",
      AUTH: "-ERR",
      STAT: `+OK ${inbox.length} ${inbox.join("").length}`,
      LIST: listed(({ length }) => length),
      UIDL: listed((_, at) => `message${at}`),
      RETR: `+OK\n${inbox[Number(number) - 1]}\n.`,
    };
    return answers[verb] ?? "+OK";
  });
  const smtp = await serveLines("220 localhost", () => {
    let lines: string[] | undefined;
    return (line) => {
      if (lines && line !== ".") return void lines.push(line);
      if (lines) sent.push(lines.join("\n"));
      lines = line === "DATA" ? [] : undefined;
      return lines ? "354 Go on" : line === "QUIT" ? "221 Bye" : "250 OK";
    };
  });
  return { pop: pop.port, smtp: smtp.port, sent, close: () => [pop, smtp].map(({ close }) => close()) };
}
