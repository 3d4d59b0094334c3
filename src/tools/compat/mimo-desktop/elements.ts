/** The tools that take an element of the latest `desktop_inspect`. */

import { z } from "zod";
import { DeskError } from "../../../../streams/errors.js";
import { planOn } from "../../../engine/actions/pointer.js";
import type { Call } from "../../../engine/call/call.js";
import { spotOf } from "../../../engine/input/aim.js";
import { clickSpot } from "../../../engine/input/mouse.js";
import type { Plan } from "../../../engine/pipeline/plan.js";
import { type Found, HINTS_ONLY } from "../../../engine/windows/look.js";
import { hwndOf } from "../../mimo/picture.js";
import { DELIVERED, defineDesktopAction, GLIDE_MS } from "./act.js";
import { characters, defineDesktopTool, observation_id } from "./define.js";
import { type Observation, requireUnchanged, take } from "./observations.js";
import { breadthFirst, type Row, readTree, rowsOf, runtimeId } from "./rows.js";

/** More than any expected text, so that a longer one is seen to differ. */
const TEXT_CHARS = 100_000;

const element_index = z.int().min(0).describe("From desktop_inspect.");

function rowAt({ rows }: Observation, index: number): Row {
  if (!rows) throw new DeskError("invalid", "That observation lists no elements. Call desktop_inspect.");
  const row = rows[index];
  if (row) return row;
  throw new DeskError("invalid", `That observation lists ${rows.length} elements, from 0. Call desktop_inspect again.`);
}

const identity = ({ name, control_type, automation_id, rect }: Row): string =>
  JSON.stringify([name, control_type, automation_id, rect]);

/** The element as it is now, if it is still what was listed. */
async function confirmRow(call: Call, { window }: Observation, listed: Row): Promise<Found & { row: Row }> {
  requireUnchanged(call, window);
  const mirror = await readTree(call, window, HINTS_ONLY);
  const find = (): ReturnType<typeof breadthFirst> =>
    breadthFirst(mirror).filter(({ view }) => runtimeId(view) === listed.runtime_id[0]);
  for (const { view } of find()) await mirror.reread(view.id, call.signal);
  const [now] = find();
  const [row] = await rowsOf(call, mirror, now ? [now] : []);
  if (now && row && identity(row) === identity(listed)) return { mirror, view: now.view, row };
  throw new DeskError("stale", "That element has changed, moved or gone. Call desktop_inspect again.");
}

export const clickElement = defineDesktopAction({
  name: "desktop_click_element",
  description: "Click an element that desktop_inspect listed, with the real mouse. The window must be in front.",
  input: { element_index },
  async run({ element_index }, observation) {
    const listed = rowAt(observation, element_index);
    const plan = async (call: Call): Promise<Plan> => {
      const found = await confirmRow(call, observation, listed);
      if (!found.row.visible) throw new DeskError("covered", "That element is out of view. Scroll, and inspect again.");
      const { accessibility } = call.desktop.backend;
      const [place] = await accessibility.locate(found.mirror.window, [found.view.id], call.signal);
      const spot = spotOf(found);
      return {
        ...planOn(spot),
        verb: "click",
        summary: () => `clicked ${spot.label}`,
        foreground: (delivery) => clickSpot(delivery, spot, { glideMs: GLIDE_MS }),
        fields: () => ({ click_point: place?.point ? "provider" : "rectangle_center" }),
      };
    };
    return { ...(await observation.act(plan)), ...DELIVERED };
  },
});

export const verifyElement = defineDesktopTool({
  name: "desktop_verify_element",
  description: "Whether an element that desktop_inspect listed has exactly this name.",
  input: z.object({ observation_id, element_index, expected_name: characters(500).describe("The whole name.") }),
  effect: "reads",
  async run({ observation_id, element_index, expected_name }, call) {
    const observation = take(call, observation_id);
    const { row } = await confirmRow(call, observation, rowAt(observation, element_index));
    const matched = row.name === expected_name && !row.name_truncated;
    return { hwnd: hwndOf(observation.window), matched, actual_name: row.name };
  },
});

export const verifyText = defineDesktopTool({
  name: "desktop_verify_text",
  description:
    "Whether a field that desktop_inspect listed holds exactly this text: verified, mismatch or unavailable. " +
    "The field's own text is never returned.",
  input: z.object({ observation_id, element_index, expected_text: characters(2000).describe("The whole text.") }),
  effect: "reads",
  async run({ observation_id, element_index, expected_text }, call) {
    const observation = take(call, observation_id);
    const { mirror, view } = await confirmRow(call, observation, rowAt(observation, element_index));
    const { accessibility } = call.desktop.backend;
    // A field that gives only its length may hold a password, and a comparison would let that be guessed.
    const withheld = view.role === "textbox" && view.value === undefined && view.length !== undefined;
    const own = withheld ? null : await accessibility.text(mirror.window.id, view.id, TEXT_CHARS + 1, call.signal);
    const text = own ?? view.value;
    const common = { hwnd: hwndOf(observation.window), observe_again: true };
    if (text === undefined) {
      const reason = withheld ? "This field may hold a password (read_unmarked_fields)." : "This element has no text.";
      return { ...common, verification: "unavailable", outcome: "unavailable", matched: null, reason };
    }
    const matched = text.replace(/\r\n?/g, "\n") === expected_text.replace(/\r\n?/g, "\n");
    const verification = matched ? "verified" : "mismatch";
    const extent = { actual_length: [...text.slice(0, TEXT_CHARS)].length, text_truncated: text.length > TEXT_CHARS };
    return {
      ...common,
      verification,
      outcome: verification,
      matched,
      backend: own === null ? "value" : "text",
      ...extent,
    };
  },
});
