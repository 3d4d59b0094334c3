import { DeskError } from "../../streams/errors.js";
import { quote } from "../../streams/text.js";
import type { Prompt, Resource, Template, Tool, Toolset } from "./kit/tool.js";

/** A toolset is loaded when a client first asks for it, so that a daemon pays only for those in use. */
export const TOOLSETS: Record<string, () => Promise<Toolset>> = {
  core: async () => (await import("./core/index.js")).coreToolset,
  mimo: async () => (await import("./mimo/index.js")).mimoToolset,
  automate: async () => (await import("./automate/index.js")).automateToolset,
  memory: async () => (await import("./memory/index.js")).memoryToolset,
  vista: async () => (await import("./compat/vista/index.js")).vistaToolset,
  cvision: async () => (await import("./compat/cvision/index.js")).cvisionToolset,
  "mimo-desktop": async () => (await import("./compat/mimo-desktop/index.js")).mimoDesktopToolset,
  autoit: async () => (await import("./compat/autoit/index.js")).autoitToolset,
};

/** What one connection is offered. */
export interface Catalog {
  tools: Map<string, Tool>;
  resources: Map<string, Resource>;
  templates: Template[];
  prompts: Prompt[];
  savedPrompts?: Toolset["savedPrompts"];
  instructions: string;
}

/** Joins the toolsets of a list such as `core,mimo`. Throws `invalid` for an unknown one, and for a clash of names. */
export async function chooseToolsets(list: string, known: typeof TOOLSETS = TOOLSETS): Promise<Catalog> {
  // PowerShell hands an unquoted `a,b` to a script as `a b`.
  const names = [...new Set(list.toLowerCase().match(/[^\s,]+/g))];
  const choices = `Choose from: ${Object.keys(known).join(", ")}.`;
  if (names.length === 0) throw new DeskError("invalid", `No toolset is named. ${choices}`);

  const tools = new Map<string, Tool>();
  const sets: Toolset[] = [];
  for (const name of names) {
    const set = Object.hasOwn(known, name) ? await known[name]?.() : undefined;
    if (!set) throw new DeskError("invalid", `There is no toolset ${quote(name, 60)}. ${choices}`);
    for (const tool of set.tools) {
      const rival = tools.get(tool.name);
      if (rival && rival !== tool) {
        const owner = names[sets.findIndex((other) => other.tools.includes(rival))];
        const cure = "Use one of them, or register deskwatch twice, each time with its own --tools.";
        throw new DeskError("invalid", `The toolsets ${owner} and ${name} both define "${tool.name}". ${cure}`);
      }
      tools.set(tool.name, tool);
    }
    sets.push(set);
  }
  return {
    tools,
    resources: new Map(sets.flatMap((set) => set.resources).map((resource) => [resource.uri, resource])),
    templates: sets.flatMap((set) => set.templates ?? []),
    prompts: sets.flatMap((set) => set.prompts ?? []),
    savedPrompts: sets.find((set) => set.savedPrompts)?.savedPrompts,
    instructions: sets.flatMap((set) => set.instructions ?? []).join("\n\n"),
  };
}
