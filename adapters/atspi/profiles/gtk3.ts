import { ATK } from "./atk.js";
import type { Profile } from "./profile.js";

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
