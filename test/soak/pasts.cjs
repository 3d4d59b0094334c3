/**
 * In the daemon, for probe.cjs. The journal and the windows' histories are bounded, but take many minutes to fill, which
 * would hide a leak. So they are weighed apart: taken off the heap for one collection, and then put back.
 */
const { pathToFileURL } = require("node:url");
const { deserialize, serialize } = require("node:v8");

/** Weak references to each ring and each window's past, with the field that holds its content. */
const stores = new Map();
const known = new WeakSet();

function remember(store, field) {
  if (!known.has(store)) stores.set(new WeakRef(store), field);
  known.add(store);
}

async function after(file, name, method, then) {
  const { prototype } = (await import(new URL(`../../streams/${file}`, pathToFileURL(process.argv[1]))))[name];
  const original = prototype[method];
  prototype[method] = function (...args) {
    const result = original.apply(this, args);
    then(this, ...args);
    return result;
  };
}

after("journal.js", "Journal", "trim", (_, ring) => remember(ring, "entries"));
after("mirror/history.js", "History", "add", (history, mirror) => remember(history.pasts.get(mirror), "steps"));

/** A copy has a string of its own wherever the original shared one, which would make it half as heavy again, not a quarter. */
function shareStrings(object, strings, seen) {
  if (seen.has(object)) return;
  seen.add(object);
  for (const [key, value] of Object.entries(object)) {
    if (typeof value === "object" && value) shareStrings(value, strings, seen);
    if (typeof value !== "string") continue;
    if (strings.has(value)) object[key] = strings.get(value);
    else strings.set(value, value);
  }
}

function takeOut(store, field) {
  const bytes = serialize(store[field]);
  store[field] = [];
  return (strings) => {
    store[field] = deserialize(bytes);
    shareStrings(store[field], strings, new Set());
  };
}

/** Gives what `measure` does while they are away. */
exports.withoutPasts = (measure) => {
  for (const ref of stores.keys()) if (!ref.deref()) stores.delete(ref);
  const restorers = [...stores].map(([ref, field]) => takeOut(ref.deref(), field));
  const measured = measure();
  const strings = new Map();
  for (const restore of restorers) restore(strings);
  return measured;
};
