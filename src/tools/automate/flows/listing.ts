/** The saved flows, as a connection may see them: in a list, and as MCP prompts. */
import { z } from "zod";
import { DeskError, messageOf } from "../../../../streams/errors.js";
import { quote, safeJson } from "../../../../streams/text.js";
import { isConfined, isIgnored } from "../../../engine/desktops/levels.js";
import { allSteps, type Flow } from "../../../engine/flows/step.js";
import { plural } from "../../../engine/render/lines.js";
import type { Prompt, Viewer } from "../../kit/tool.js";
import { filesIn } from "../names.js";
import { MAX_LISTED, readFlow } from "./files.js";

/** A saved step quotes its window, so a flow is off limits where that application is. */
function maySee({ session }: Viewer, { steps }: Flow): boolean {
  return !allSteps(steps).some(
    ({ seen, window: app }) => seen && app !== undefined && isIgnored({ app }, session.settings()),
  );
}

export function flowFor(viewer: Viewer, name: string): Flow {
  const flow = readFlow(viewer.core.flows.folder, name);
  if (maySee(viewer, flow)) return flow;
  throw new DeskError("blocked", `The flow ${quote(name)} works in an application that is off limits. Pick another.`);
}

function flowsFor(viewer: Viewer): { flows: [string, Flow][]; problems: string[] } {
  const { folder } = viewer.core.flows;
  const names = [...filesIn(folder).keys()];
  const flows: [string, Flow][] = [];
  const problems =
    names.length > MAX_LISTED ? [`only the first ${MAX_LISTED} of ${names.length} flows are listed`] : [];
  for (const name of names.slice(0, MAX_LISTED)) {
    try {
      const flow = readFlow(folder, name);
      if (maySee(viewer, flow)) flows.push([name, flow]);
    } catch (error) {
      if (!isConfined(viewer.session.settings())) problems.push(messageOf(error));
    }
  }
  return { flows, problems };
}

export function list(viewer: Viewer): { text: string; data: Record<string, unknown> } {
  const { flows, problems } = flowsFor(viewer);
  const { runs, recording } = viewer.core.flows;
  const reports = flows.map(([name, { description, inputs, steps }]) => ({
    name,
    description,
    inputs,
    steps: allSteps(steps).length,
    running: [...runs].some((run) => run.name === name),
  }));
  const lines = reports.map(({ name, description, inputs, steps, running }) => {
    const names = Object.entries(inputs).map(([key, input]) =>
      input.default === undefined ? key : `${key} (optional)`,
    );
    return `flow ${quote(name)}, ${plural(steps, "step")}${names[0] ? `, inputs ${names.join(", ")}` : ""}${running ? ", running" : ""}${description ? `: ${quote(description)}` : ""}`;
  });
  const notes = [
    ...(recording ? [`recording ${quote(recording.name)}`] : []),
    ...problems.map((problem) => `problem: ${problem}`),
  ];
  return { text: [...lines, ...notes].join("\n") || "no flows", data: { flows: reports, problems } };
}

export function promptsFor(viewer: Viewer): Prompt[] {
  return flowsFor(viewer).flows.map(([name, { description, inputs }]) => {
    const shape = Object.entries(inputs).map(([key, input]) => {
      const text = z.string().describe(input.description ?? (input.example ? `Such as ${quote(input.example)}.` : key));
      return [key, input.default === undefined ? text : text.optional()];
    });
    return {
      name,
      description: description ?? `Run the saved flow ${quote(name)}.`,
      input: z.object(Object.fromEntries(shape)),
      text: (given) =>
        `Call deskwatch's flow tool with ${safeJson({ action: "run", name, inputs: given })}. If it stops, look at that step, and go on with from.`,
    };
  });
}
