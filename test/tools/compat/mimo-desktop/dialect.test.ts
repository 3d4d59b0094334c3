import { mimoDesktopToolset } from "../../../../src/tools/compat/mimo-desktop/index.js";
import { describeDialect, readDialect } from "../../../support/dialect.js";

describeDialect(readDialect("mimo-desktop"), mimoDesktopToolset.tools, {
  added: { mimo_watch_events: ["since"] },
  ignoresUnknown: true,
});
