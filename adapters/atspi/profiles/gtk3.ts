import { ATK } from "./atk.js";
import type { Profile } from "./profile.js";

/** Thunar 4.18 reports a new order of its rows so that GTK ignores it. Each cell then keeps the name that it had. */
export const REORDERS_SILENTLY = /^thunar$/i;

/** LibreOffice has this profile too, when it runs on GTK 3. */
export const GTK3: Profile = {
  ...ATK,
  givesOutline: true,
  hostsForeignPanes: true,
  highlightsAsFocus: true,
  iconsInFields: true,
  buildsDropDowns: true,
  hasParagraphsInView: true,
};
