/**
 * `npm run build`, into dist/. Types are checked by `npm run typecheck`.
 *
 * Each module is compiled into a file of its own, which is what the library loads. Then the files that processes start
 * from are replaced by bundles, since finding and linking a thousand small files would be half of a start.
 */
import { chmodSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { build } from "esbuild";
import { licencesOf } from "./licences.mjs";
import { fail, ROOT, run } from "./run.mjs";
import { copyTesseract, DATA_NOTICE } from "./tesseract.mjs";

const TSC = [process.execPath, join(ROOT, "node_modules", "typescript", "bin", "tsc")];
const DIST = join(ROOT, "dist");
const CHUNKS = join(DIST, "chunks");
const RELAY = join(DIST, "src", "cli", "main.js");

/**
 * The files of a group share their chunks, so a process that loads several has one instance of each module. What is
 * imported on demand gets a chunk of its own. A program that is not listed runs from the single files.
 */
const GROUPS = [
  ["src/cli/program.js"],
  // The soak reaches into the daemon through the last two.
  ["src/server/deskwatch-daemon.js", "src/service/kept-daemon.js", "streams/journal.js", "streams/mirror/history.js"],
  ["src/service/deskwatch-service.js"],
  ["src/client/start/launcher.js"],
  [
    "adapters/helper/main.js",
    ...["atspi", "ocr", "uia", "wayland", "win32", "x11"].map((adapter) => `adapters/${adapter}/index.js`),
    // Tests load these beside an adapter, and need the instances that it uses.
    "streams/errors.js",
    "adapters/win32/ffi/bind.js",
    "adapters/win32/ffi/scope.js",
    "adapters/win32/elevation.js",
  ],
  ["adapters/uia/com/handler-thread.js"],
  ["adapters/uia/java/event-thread.js"],
  ["adapters/win32/clipboard/thread.js"],
  ["adapters/win32/companion/thread.js"],
  ["adapters/win32/ffi/win-event-thread.js"],
  ["adapters/win32/print-elevation.js"],
];

/** These load native code, or files of their own. */
const UNBUNDLED = ["fs-native-extensions", "koffi", "sharp", "x11"];
/** The CommonJS packages in a chunk need `require` for Node's own modules. */
const REQUIRE = 'import { createRequire as requireAt } from "node:module"; const require = requireAt(import.meta.url);';

const slashed = (from, to) => relative(from, to).replaceAll("\\", "/");

/** What the relay loads on demand stays in its own file. */
const onlyStaticImports = {
  name: "only-static-imports",
  setup: ({ onResolve }) =>
    onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) => {
      if (kind !== "dynamic-import") return undefined;
      return { path: `./${slashed(dirname(RELAY), join(resolveDir, path))}`, external: true };
    }),
};

/** A module finds its neighbours from where its own file is, whichever chunk it is copied into. */
const ownPlace = {
  name: "own-place",
  setup: ({ onLoad }) =>
    onLoad({ filter: /\.js$/ }, ({ path }) => {
      if (!path.startsWith(DIST)) return undefined;
      const url = `new URL(${JSON.stringify(slashed(ROOT, path))}, import.meta.resolve("#package")).href`;
      return { contents: readFileSync(path, "utf8").replaceAll("import.meta.url", url) };
    }),
};

/** Nothing is written until every bundle has read the files that they replace. */
const bundle = (options) =>
  build({
    absWorkingDir: ROOT,
    outbase: DIST,
    outdir: DIST,
    allowOverwrite: true,
    write: false,
    metafile: true,
    bundle: true,
    platform: "node",
    format: "esm",
    ...options,
  });

const bundleGroup = (files) =>
  bundle({
    entryPoints: files.map((file) => join(DIST, file)),
    splitting: true,
    chunkNames: "chunks/[name]-[hash]",
    external: UNBUNDLED,
    // Of a package's ES modules, only what is used is copied.
    mainFields: ["module", "main"],
    alias: { rxjs: "./node_modules/rxjs/dist/esm/index.js" },
    banner: { js: REQUIRE },
    plugins: [ownPlace],
  });

if ((await run([...TSC, "--noCheck"], { stdio: ["ignore", 2, 2], minutes: 10 })) !== 0) fail("The build failed.");
const bundles = await Promise.all([
  // Hosts wait for `serve`, so it is one file.
  bundle({ entryPoints: [RELAY], plugins: [onlyStaticImports] }),
  ...GROUPS.map(bundleGroup),
]);
rmSync(CHUNKS, { recursive: true, force: true });
mkdirSync(CHUNKS);
for (const { path, contents } of bundles.flatMap(({ outputFiles }) => outputFiles)) writeFileSync(path, contents);
// npm does this only when it first links the command, and a link outlasts the next build.
chmodSync(RELAY, 0o755);
const copied = [...bundles, await copyTesseract()].flatMap(({ metafile }) => Object.keys(metafile.inputs));
writeFileSync(join(CHUNKS, "LICENSES.txt"), `${licencesOf(copied)}\n${DATA_NOTICE}`);
