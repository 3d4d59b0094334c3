import type { Profile } from "./profile.js";

/** Electron applications have this profile too. */
export const CHROMIUM: Profile = {
  ownSocket: true,
  showsPages: true,
  addressAttribute: "URI",
  wakesLate: true,
  sight: "exact",
  hitTest: "inPages",
  scalesPages: true,
  listsSlowly: true,
  textInChildren: true,
  headersInFirstRow: true,
  combo: "list",
  misreportsSelection: true,
  padsLastLine: true,
  staleNumberText: true,
  singlePrecision: true,
  selectsBy: "actionIfSelectable",
  tellsSelectionLate: true,
  setsOnlyNativeRanges: true,
};
