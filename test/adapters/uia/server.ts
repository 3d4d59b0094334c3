/** The adapter with test/fixtures/uia/server.c in place of UI Automation. Only in a Wine prefix. */
import { declarations } from "../../../adapters/uia/com/declarations.js";
import { type ControlType, PROPERTY, type Property, TYPE } from "../../../adapters/uia/com/ids.js";
import type { WindowInfo } from "../../../streams/ports.js";
import { compile, type WindowsRig } from "../../support/windows.js";
import { openTrees } from "./trees.js";

const OWN = {
  /** Reading its value is counted. */
  Secret: 30190,
  /** Its Invoke waits for `dismiss`. */
  Modal: 30191,
  /** What its Text pattern gives. */
  Text: 30192,
  /** Its whole value, or all its children at once, take too long. */
  Slow: 30193,
  /** The ends of the selection in its `Text`. */
  SelectionStart: 30194,
  SelectionEnd: 30195,
  /** Its text has a line through it. */
  Struck: 30196,
  /** It is among its table's column headers. */
  Titles: 30197,
  /** UI Automation's own, which the adapter never reads. If it is false, only the raw view has the element. */
  IsControlElement: 30016,
};
const EVENT_KINDS = ["automation", "property", "structure", "focus", "notification"] as const;

/** `LabeledBy` is a node's number, `ControllerFor` several apart by spaces, and `BoundingRectangle` is `x y width height`, or the x and y of a box of 80 by 20. */
export type Properties = Partial<Record<Property | keyof typeof OWN, string | number | boolean>>;

export interface Books {
  /** COM objects that are alive. */
  objects: number;
  /** Blocks of memory in BSTRs and SAFEARRAYs. */
  blocks: number;
  /** Calls that would have gone to the application, and pings. */
  calls: number;
  /** Children that the application would have gone through. */
  listed: number;
  secrets: number;
  waiting: number;
  handlers: number;
  delivered: number;
  /** Both time-outs, AutoSetFocus, CoalesceEvents and ConnectionRecoveryBehavior. */
  options: number[];
  /** Breaches of COM's and UI Automation's rules. */
  faults: string[];
}

function kindOf(name: string, value: unknown) {
  if (name === "ControllerFor") return "a";
  if (name === "BoundingRectangle") return "r";
  if (typeof value !== "number") return typeof value === "string" ? "s" : "b";
  if (name === "LabeledBy") return "e";
  return /^(Range|Scroll)/.test(name) ? "d" : "i";
}

export type Server = Awaited<ReturnType<typeof startServer>>;

/** From now on every adapter in this rig gets the server. */
export async function startServer(rig: WindowsRig) {
  if (!rig.wine) throw new Error("The test server replaces a system class, so it runs only in a Wine prefix.");
  const dll = await compile(new URL("../../fixtures/uia/server.c", import.meta.url), {
    dll: true,
    libs: ["comctl32", "ole32", "oleaut32", "uuid"],
  });
  const key = `HKCR\\CLSID\\{${declarations.guids.CLSID_CUIAutomation8}}\\InprocServer32`;
  await rig.run("reg.exe", ["add", key, "/ve", "/d", rig.path(dll), "/f"]);
  const trees = await openTrees(rig);
  const remote = rig.path(new URL("server-remote.mjs", import.meta.url));
  const send = <T>(...lines: string[]) => trees.call<T>(remote, "commands", lines);
  const setting = (node: number, properties: Properties) =>
    Object.entries(properties).map(([name, value]) => {
      const id = { ...PROPERTY, ...OWN }[name as Property];
      if (!id) throw new Error(`The test server has no property ${name}.`);
      return `set ${node} ${id} ${kindOf(name, value)} ${typeof value === "boolean" ? Number(value) : value}`;
    });
  let next = 1;

  /** Gives a new node's number, and the commands that add it. */
  const adding = (parent: number, type: ControlType, name: string, properties: Properties = {}) => {
    const node = next++;
    return { node, lines: [`add ${node} ${parent} ${TYPE[type]} ${name}`, ...setting(node, properties)] };
  };
  const add = async (...what: Parameters<typeof adding>) => {
    const { node, lines } = adding(...what);
    await send(...lines);
    return node;
  };
  return {
    trees,
    send,
    add,
    adding,
    set: (node: number, properties: Properties) => send(...setting(node, properties)),
    /** Adds `Item 0` and so on, of which `inView` are on screen from `top` on. Gives the first one's number. */
    async fill(parent: number, type: ControlType, count: number, top = 0, inView = count) {
      next += count;
      await send(`fill ${parent} ${next - count} ${count} ${TYPE[type]} ${top} ${inView}`);
      return next - count;
    },
    /** Each window counts as an application of its own. */
    async window(name = "Served", className = "") {
      const node = await add(0, "Window", name);
      const info = {
        id: `${await send(`realize ${node} ${className}`)}`,
        pid: 1_000_000 + node,
        kind: "normal",
        title: name,
      };
      return { node, info: info as WindowInfo };
    },
    /** Resolves once the handlers have returned. Node 0 is a missing sender. */
    raise: (kind: (typeof EVENT_KINDS)[number], node: number, detail = 0) =>
      send(`raise ${node} ${EVENT_KINDS.indexOf(kind)} ${detail}`),
    fail: (method: string, result: number, times = 1_000_000) => send(`fail 0 ${method} ${result} ${times}`),
    /** Resolves when the focus handler is in place, which comes after a first window's own. */
    listening: () => send("listening 0"),
    books: () => send<Books>("books 0"),
    /** What was done to the application since the last time. */
    acts: () => send<string[]>("acts 0"),
    /** What the program's own code has heard since the last time: clicks, committed texts and scrolling. */
    told: () => send<string[]>("told 0"),
  };
}
