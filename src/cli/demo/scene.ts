/** Where the demo plays, and on what. It never touches a window of the person's. */
import { PERSONAL } from "../../../adapters/private-desktop/environment.js";
import { findPrograms } from "../../../adapters/private-desktop/programs.js";
import { TEST_WINDOW } from "../../../adapters/test-window/index.js";
import { DeskError } from "../../../streams/errors.js";

export type Step = { tool: string } & Record<string, unknown>;

export interface Scene {
  description: string;
  env: NodeJS.ProcessEnv;
  /** The arguments of `launch`. */
  launch: Record<string, unknown>;
  window: string;
  /** A selector that is there once the application is ready. */
  ready: string;
  /** Called one by one, each for its own diff. */
  calls: Step[];
  /** Run as one job, while `watch` follows. */
  steps: Step[];
}

const click = (target: string): Step => ({ tool: "click", target: JSON.stringify(target) });

function calculator(): Scene {
  findPrograms({ galculator: "galculator" });
  return {
    description: "galculator, on an isolated desktop that has no screen",
    env: Object.fromEntries(Object.entries(process.env).filter(([name]) => !PERSONAL.test(name))),
    launch: { command: "galculator", isolated: true, width: 1280, height: 800 },
    window: "galculator",
    ready: '"="',
    calls: [...["1", "2", "*", "7"].map(click), { ...click("="), expect: "84" }],
    steps: [click("/"), click("2"), { ...click("="), expect: "42" }],
  };
}

function ownWindow(): Scene {
  const window = "deskwatch demo";
  return {
    description: "a window of deskwatch's own, on an isolated desktop that has no screen",
    env: process.env,
    launch: { command: process.execPath, args: [TEST_WINDOW, window], isolated: true },
    window,
    ready: 'button "Count"',
    calls: [
      { tool: "type", target: 'textbox "Name"', text: "Hello — 你好 🙂" },
      { tool: "act", target: "Agree", action: "check" },
      { ...click("Count"), expect: "Counted 1" },
    ],
    steps: [
      { tool: "act", target: "Agree", action: "uncheck" },
      { ...click("Count"), expect: "Counted 2" },
    ],
  };
}

export function setScene(): Scene {
  if (process.platform === "win32") return ownWindow();
  if (process.platform === "linux") return calculator();
  throw new DeskError("unsupported", `The demo can't run on ${process.platform}. Run it on Windows or Linux.`);
}
