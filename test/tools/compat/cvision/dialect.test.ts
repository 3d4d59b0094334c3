import { cvisionToolset } from "../../../../src/tools/compat/cvision/index.js";
import { describeDialect, readDialect } from "../../../support/dialect.js";

describeDialect(readDialect("cvision"), cvisionToolset.tools, {
  added: { window_click: ["route"], window_type: ["route"], window_send_key: ["route"] },
  samples: { width: 800, height: 600 },
});
