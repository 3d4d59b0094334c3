/** The Windows end of bridge.ts. Arguments: the product's folder, and the adapter's module. */
import { readFileSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { decode, encode } from "./bridge-wire.mjs";

const [root, adapterModule] = process.argv.slice(2);

/** A module of ours that is not bundled would be a second instance, whose state says nothing about the adapter's. */
function load(file) {
  const path = resolve(root, "dist", file);
  if (!isAbsolute(file) && !readFileSync(path, "utf8").includes("/chunks/"))
    throw new Error(`${file} is not the adapter's instance. Add it to the helper's group in scripts/build.mjs.`);
  return import(pathToFileURL(path).href);
}

const send = (message) => process.stdout.write(encode(message));
const describe = ({ name, code, message, stack, delivered, data }) => ({ name, code, message, stack, delivered, data });
const logger = (level) => (message, fields) => send({ log: { level, message, fields } });

const adapter = await (await load(adapterModule)).open({
  log: Object.fromEntries(["error", "warn", "info", "debug"].map((level) => [level, logger(level)])),
  fail(error) {
    console.error(error);
    process.exit(1);
  },
});
const cancels = new Map();

async function answer({ id, port, module, member, args }) {
  const controller = new AbortController();
  cancels.set(id, () => controller.abort());
  try {
    const value = port
      ? adapter.ports[port][member](...args, controller.signal)
      : (await load(module))[member](...args);
    send({ id, value: await value });
  } catch (error) {
    send({ id, error: describe(error) });
  }
}

function subscribe({ id, port, member }) {
  const subscription = adapter.ports[port][member].subscribe({
    next: (value) => send({ id, value }),
    error: (error) => send({ id, error: describe(error) }),
  });
  cancels.set(id, () => subscription.unsubscribe());
}

send({ id: 0, value: process.pid });
for await (const line of createInterface({ input: process.stdin })) {
  const request = decode(line);
  if (request.cancel) {
    cancels.get(request.id)?.();
    cancels.delete(request.id);
  } else if (request.member.endsWith("$")) subscribe(request);
  else void answer(request);
}
await adapter.close();
process.exit(0);
