/** Part of `npm run lint`: imports go down the layers of src/, and form no cycle among files or among folders. */
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path/posix";
import { fail, ROOT } from "./run.mjs";

/** For each folder of src/, the others that it may import. Inside a folder, only cycles are ruled out. */
const LAYERS = {
  base: [],
  protocol: ["base"],
  engine: ["base"],
  tools: ["engine", "base"],
  server: ["tools", "engine", "protocol", "base"],
  client: ["protocol", "base"],
  service: ["server", "client", "protocol", "base"],
  cli: ["service", "server", "client", "tools", "engine", "protocol", "base"],
};

/** Static, dynamic and type imports all count. */
function importsOf(file) {
  const found = readFileSync(join(ROOT, file), "utf8").matchAll(/(?:from |import\(?)\s*"(\.[^"]+)\.js"/g);
  return [...found].map(([, path]) => join(dirname(file), `${path}.ts`));
}

/** One cycle through each part of the graph that has any. `arrows` are pairs of names. */
function cyclesIn(arrows) {
  const next = new Map();
  for (const [from, to] of arrows) if (from !== to) next.set(from, (next.get(from) ?? new Set()).add(to));
  const done = new Set();
  const cycles = [];
  const visit = (name, path) => {
    if (path.includes(name)) return void cycles.push([...path.slice(path.indexOf(name)), name].join(" > "));
    if (done.has(name)) return;
    for (const other of next.get(name) ?? []) visit(other, [...path, name]);
    done.add(name);
  };
  for (const name of next.keys()) visit(name, []);
  return cycles;
}

/** The two siblings, files or folders, that an import leads from and to, in the folder that holds both ends. */
function betweenSiblings([from, to]) {
  const [a, b] = [from.split("/"), to.split("/")];
  const shared = a.findIndex((part, at) => part !== b[at]);
  return [a, b].map((parts) => parts.slice(0, shared + 1).join("/"));
}

function pointsUp([from, to]) {
  const [[top, own], [otherTop, other]] = [from.split("/"), to.split("/")];
  return top === "src" && otherTop === "src" && own !== other && !LAYERS[own]?.includes(other);
}

const files = ["src", "adapters", "streams"].flatMap((top) =>
  readdirSync(join(ROOT, top), { recursive: true })
    .filter((name) => name.endsWith(".ts"))
    .map((name) => join(top, name.replaceAll("\\", "/"))),
);
const imports = files.flatMap((file) => importsOf(file).map((other) => [file, other]));
const faults = [
  ...imports.filter(pointsUp).map(([from, to]) => `${from} imports ${to}, which is in no layer below its own.`),
  ...cyclesIn(imports.map(betweenSiblings)).map((cycle) => `These import each other: ${cycle}`),
];
if (faults.length > 0)
  fail(`${faults.join("\n")}\nMove what both need into a lower folder. docs/architecture.md has the layers.`);
