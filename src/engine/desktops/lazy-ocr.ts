/** The way to the OCR engine, whose code is loaded only when text is first read from pixels. */
import type { OnDemandOcr, OnDemandOptions } from "../../../adapters/ocr/on-demand.js";
import type { Ocr } from "../../../streams/ports.js";

export type LazyOcr = Ocr & Pick<OnDemandOcr, "status" | "close">;

export function lazyOcr(options: OnDemandOptions): LazyOcr {
  let engine: OnDemandOcr | undefined;
  return {
    async read(...args) {
      const { OnDemandOcr } = await import("../../../adapters/ocr/on-demand.js");
      engine ??= new OnDemandOcr(options);
      return engine.read(...args);
    },
    status: () => engine?.status() ?? [],
    close: async () => engine?.close(),
  };
}
