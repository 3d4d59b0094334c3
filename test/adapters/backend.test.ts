import { expect, it } from "vitest";
import { openBackend } from "../../adapters/backend.js";
import { Counters } from "../../streams/counters.js";
import { NEVER_ABORTED } from "../../streams/wait.js";

const log = { error() {}, warn() {}, info() {}, debug() {} };
const open = (platform, env = {}) => openBackend({ env, log, counters: new Counters(), platform });
const busy = () => process.getActiveResourcesInfo().filter((kind) => ["Timeout", "ProcessWrap"].includes(kind));

it.each([
  ["linux", "no_desktop", "set DISPLAY"],
  ["darwin", "unsupported", "Run it on Windows"],
])("on %s with no desktop, runs nothing and answers %s with the cure", async (platform, code, cure) => {
  const before = busy();
  const backend = open(platform);
  const subscription = backend.windows.list$.subscribe(expect.unreachable);
  expect(busy()).toEqual(before);
  const problem = expect.stringContaining(cure);
  for (const call of [backend.windows.list, backend.clipboard.getText, backend.accessibility.enable]) {
    await expect(call(NEVER_ABORTED)).rejects.toMatchObject({ code, delivered: "no", message: problem });
  }
  expect(backend.helpers()).toMatchObject([
    { state: "down", problem },
    { state: "down", problem },
  ]);
  expect(backend.windows.compositor).toBeUndefined();
  expect(subscription.closed).toBe(false);
  await backend.close();
});

it("launches programs with accessibility on, and without our own variables", () => {
  const env = { PATH: "/bin", NO_AT_BRIDGE: "1", GTK_A11Y: "none", MCP_AUTH_TOKEN: "t", DESKWATCH_HOME: "/h" };
  expect(open("linux", env).launchEnv).toEqual({
    PATH: "/bin",
    QT_ACCESSIBILITY: "1",
    QT_LINUX_ACCESSIBILITY_ALWAYS_ON: "1",
    ACCESSIBILITY_ENABLED: "1",
    GNOME_ACCESSIBILITY: "1",
  });
  expect(open("linux", { GTK_A11Y: "atspi" }).launchEnv.GTK_A11Y).toBe("atspi");
});
