/** Where a window's tree comes from: the platform's accessibility, unless another source, such as OCR, has taken over. */
import type { Accessibility, Backend } from "../../../streams/ports.js";

/** Answers for one window in place of the platform's accessibility, whose nodes it may pass on. */
export interface TreeSource
  extends Pick<Accessibility, "open" | "sync" | "read" | "locate" | "text" | "perform" | "release"> {
  /** Says why a part of the window has not been read, and the cure. */
  readonly lack: string | undefined;
}

export interface TreeSources {
  /** The windows that have a source of their own. Each keeps it for as long as it is mirrored. */
  byWindow: Map<string, TreeSource>;
  /** The platform's port, which serves all other windows. */
  accessibility: Accessibility;
}

/** Puts all sources behind the backend's accessibility port, so that nothing above it need tell them apart. */
export function withTreeSources(backend: Backend): { backend: Backend; sources: TreeSources } {
  const byWindow = new Map<string, TreeSource>();
  const trees = backend.accessibility;
  const of = (window: string): Omit<TreeSource, "lack"> => byWindow.get(window) ?? trees;
  const accessibility: Accessibility = {
    hints$: trees.hints$,
    announcements$: trees.announcements$,
    notifications: trees.notifications,
    enable: (signal) => trees.enable(signal),
    field: (...args) => trees.field(...args),
    hit: (...args) => trees.hit(...args),
    grid: (...args) => trees.grid(...args),
    cells: (...args) => trees.cells(...args),
    children: (...args) => trees.children(...args),
    open: (window, signal) => of(window.id).open(window, signal),
    locate: (window, ...rest) => of(window.id).locate(window, ...rest),
    sync: (...args) => of(args[0]).sync(...args),
    read: (...args) => of(args[0]).read(...args),
    text: (...args) => of(args[0]).text(...args),
    perform: (...args) => of(args[0]).perform(...args),
    release: (...args) => of(args[0]).release(...args),
    close(window, signal) {
      byWindow.delete(window);
      return trees.close(window, signal);
    },
  };
  return {
    backend: Object.assign(Object.create(backend), { accessibility }),
    sources: { byWindow, accessibility: trees },
  };
}
