// Plays the daemon: starts one helper, and prints its process id.
import { Supervisor } from "../../../dist/adapters/helper/supervisor.js";
import { Counters } from "../../../dist/streams/counters.js";

const supervisor = new Supervisor({
  name: "test",
  ports: ["input"],
  holdsKeys: true,
  module: new URL("./adapter.mjs", import.meta.url),
  env: process.env,
  log: { error() {}, warn() {}, info() {}, debug() {} },
  counters: new Counters(),
});
console.log(String(await supervisor.call({ port: "input", name: "pid" }, [], new AbortController().signal)));
