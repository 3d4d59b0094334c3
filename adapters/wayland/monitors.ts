import type { Monitor } from "../../streams/ports.js";
import type { Handlers, Wire } from "./wire.js";

const CURRENT_MODE = 1;
/** This is the first version of wl_output that has `release`. */
const OUTPUT_VERSION = 3;

/** Reads the monitors in the compositor's logical pixels, which are those of its windows and its pointer too. */
export function monitorReader(wire: Wire): () => Promise<Monitor[]> {
  const [offer] = wire.offered("zxdg_output_manager_v1");
  const manager = offer && wire.bind(offer);
  return async () => {
    const outputs = wire.offered("wl_output").map((global) => {
      const seen = { x: 0, y: 0, width: 0, height: 0, physical: 0 };
      const mode: Handlers[number] = (args) => {
        if (!(args.uint() & CURRENT_MODE)) return;
        Object.assign(seen, { width: args.int(), height: args.int() });
        seen.physical = Math.max(seen.width, seen.height);
      };
      const output = wire.bind(global, { 1: mode }, OUTPUT_VERSION);
      if (!manager) return { seen, owned: [output] };
      const logical = wire.create({
        0: (args) => Object.assign(seen, { x: args.int(), y: args.int() }),
        1: (args) => Object.assign(seen, { width: args.int(), height: args.int() }),
      });
      wire.send(manager, 1, [logical, output]);
      return { seen, owned: [logical, output] };
    });
    await wire.sync();
    return outputs.map(({ seen: { physical, ...rect }, owned }, index) => {
      for (const id of owned) wire.send(id, 0);
      return { rect, primary: index === 0, scale: physical / Math.max(rect.width, rect.height) || 1 };
    });
  };
}
