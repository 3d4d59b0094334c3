/** The little of OCR that every daemon holds: a place for layers, and the way to the engine. The rest loads on use. */
import type { OnDemandOcr, OnDemandOptions } from "../../../adapters/ocr/on-demand.js";
import type { Accessibility, Backend, Ocr } from "../../../streams/ports.js";

/** Stands in for the accessibility port in one window. */
export interface Layer
  extends Pick<Accessibility, "open" | "sync" | "read" | "locate" | "text" | "perform" | "release"> {
  /** Why some of the window's pixels have not been read, and the cure. */
  readonly lack: string | undefined;
}

export interface Pixels {
  /** By window. A layer lasts as long as the window's mirror. */
  layers: Map<string, Layer>;
  /** The port beneath the layers. */
  trees: Accessibility;
}

/** The backend with layers laid over its trees, so that all above it treat OCR's elements like any others. */
export function withLayers(backend: Backend): { backend: Backend; pixels: Pixels } {
  const layers = new Map<string, Layer>();
  const trees = backend.accessibility;
  const of = (window: string): Omit<Layer, "lack"> => layers.get(window) ?? trees;
  const accessibility: Accessibility = {
    hints$: trees.hints$,
    announcements$: trees.announcements$,
    enable: (signal) => trees.enable(signal),
    field: (...args) => trees.field(...args),
    hit: (...args) => trees.hit(...args),
    grid: (...args) => trees.grid(...args),
    children: (...args) => trees.children(...args),
    open: (window, signal) => of(window.id).open(window, signal),
    locate: (window, ...rest) => of(window.id).locate(window, ...rest),
    sync: (...args) => of(args[0]).sync(...args),
    read: (...args) => of(args[0]).read(...args),
    text: (...args) => of(args[0]).text(...args),
    perform: (...args) => of(args[0]).perform(...args),
    release: (...args) => of(args[0]).release(...args),
    close(window, signal) {
      layers.delete(window);
      return trees.close(window, signal);
    },
  };
  return { backend: Object.assign(Object.create(backend), { accessibility }), pixels: { layers, trees } };
}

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
