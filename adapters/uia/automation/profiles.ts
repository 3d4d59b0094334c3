/** How the frameworks behind UI Automation differ. Code asks for a trait, and never for the framework's name. */
import type { Element } from "../com/element.js";

export interface Profile {
  /** It is a browser: a document is a page whose value is its address, and each item of a grid is a cell. */
  showsPages?: true;
  /** A field for a date is an Edit that has no text, and holds the spin buttons of its parts. */
  datesAreEdits?: true;
  /** Only its MSAA state says that an element is required, is invalid or has a popup. */
  statesInMsaa?: true;
  /** Its data grids scroll to each cell that is asked for. */
  scrollsToGiveCells?: true;
  /** Toggle and Select change a control's state, but raise neither its Click nor its command. */
  patternsSkipClick?: true;
}

const BY_FRAMEWORK_ID = new Map<string, Profile>([
  ["Chrome", { showsPages: true, datesAreEdits: true }],
  ["Gecko", { showsPages: true, statesInMsaa: true }],
  ["WPF", { scrollsToGiveCells: true, patternsSkipClick: true }],
  ["XAML", { scrollsToGiveCells: true }],
]);

export function profileOf(element: Element): Profile {
  return BY_FRAMEWORK_ID.get(element.string("FrameworkId")) ?? {};
}
