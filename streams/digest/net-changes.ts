/** Adds up the changes of elements, so that each has one at most. */

import { sameFacts } from "../mirror/tree.js";
import type { Change, State } from "../model.js";
import { joinWritten, type Written } from "../output.js";
import type { UiEvent } from "./slots.js";

type Was = NonNullable<Change["was"]>;

interface Track {
  /** How the reader knows it, as far as that has changed since. Undefined if it was not there. */
  was: Was | undefined;
  latest: Change;
  /** Where it came or moved to last. */
  place?: Pick<Change, "parent" | "index">;
  /** What a terminal has written that the reader has not been told. */
  written: Partial<Written>;
  /** It has been away, and a removal tells neither its value nor its states. */
  returned: boolean;
  /** The event that its net change is told with: that of its arrival, else its latest. */
  event: UiEvent;
}

const sameStates = (a: readonly State[], b: readonly State[] = []): boolean =>
  a.length === b.length && a.every((state) => b.includes(state));

function netOf({ was, latest, place, returned, written }: Track): Change | undefined {
  const { was: _was, index: _index, output: _output, output_cut: _cut, ...rest } = latest;
  const now = { ...rest, ...written };
  if (latest.op === "removed") return was && { ...now, name: was.name ?? now.name };
  if (!was || (returned && (now.value || now.length || now.states?.length))) return { ...now, ...place, op: "added" };
  const differs: Was = {};
  for (const key of ["name", "hint", "value"] as const)
    if (was[key] !== undefined && was[key] !== (now[key] ?? "")) differs[key] = was[key];
  if (was.role && was.role !== now.role) differs.role = was.role;
  if (was.facts && !sameFacts(was.facts, now.facts ?? {})) differs.facts = was.facts;
  // Of a field only the length is known, which proves it the same only if it is empty.
  if (was.length !== undefined && (was.length > 0 || now.value || now.length)) differs.length = was.length;
  if (was.states && !sameStates(was.states, now.states)) differs.states = was.states;
  const moved = returned ? undefined : place;
  if (Object.keys(differs).length > 0 || written.output) return { ...now, ...moved, op: "changed", was: differs };
  return moved && { ...now, ...moved, op: "changed" };
}

export class NetChanges {
  private readonly tracks = new Map<string, Track>();

  add(event: UiEvent): void {
    for (const change of event.changes) {
      const { op, ref, name, parent, index } = change;
      const old = this.tracks.get(ref);
      const earlier = op === "removed" ? { name } : change.was;
      const isNew = old ? !old.was : op === "added";
      const keepsItsTime = old && isNew && op === "changed";
      if (!keepsItsTime) this.tracks.delete(ref);
      this.tracks.set(ref, {
        was: isNew ? undefined : { ...earlier, ...old?.was },
        latest: change,
        place: index === undefined ? old?.place : { ...(parent && { parent }), index },
        written: joinWritten(old?.written, change),
        returned: !!old && (old.returned || op === "added"),
        event: keepsItsTime ? old.event : event,
      });
    }
  }

  /** The reader has been told of these changes, which came after all that was added so far. */
  subtract(told: NetChanges): void {
    for (const { change } of told.list()) {
      const track = this.tracks.get(change.ref);
      if (change.op !== "changed") this.tracks.delete(change.ref);
      if (!track || change.op !== "changed") continue;
      const { states: old, ...texts } = change.was ?? {};
      track.latest = change;
      if (change.index !== undefined && track.was) track.place = undefined;
      for (const key of Object.keys(texts)) delete track.was?.[key as keyof Was];
      if (!old || !track.was?.states) continue;
      const now = change.states ?? [];
      const untouched = track.was.states.filter((state) => old.includes(state) === now.includes(state));
      track.was.states = [...untouched, ...now.filter((state) => !old.includes(state))];
    }
  }

  list(): { change: Change; event: UiEvent }[] {
    return [...this.tracks.values()].flatMap((track) => {
      const change = netOf(track);
      return change ? [{ change, event: track.event }] : [];
    });
  }
}
