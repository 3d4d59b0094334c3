/** Logging on and shutting down, from the tool's arguments to the system's. Every way into the system is a stand-in. */
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { shutDown as shutDownLinux } from "../../../../adapters/linux/power.js";
import { startLine } from "../../../../adapters/win32/launch/line.js";
import { shutDown as shutDownWindows } from "../../../../adapters/win32/power.js";
import { useMemoryStage } from "../../../support/memory/stage.js";

const system = vi.hoisted(() => ({ calls: [] as unknown[][], succeeds: 1 }));
vi.mock("../../../../adapters/win32/ffi/bind.js", async (original) => {
  const real = await original<typeof import("../../../../adapters/win32/ffi/bind.js")>();
  const standIn = (name) => {
    const call = (...args) => system.calls.push([name, ...args]) && system.succeeds;
    return Object.assign(call, { asyncWithError: async (...args) => ({ result: call(...args), error: 5 }) });
  };
  const dll = new Proxy({}, { get: (_, name) => standIn(name) });
  const bind = (declarations) => Object.fromEntries(Object.keys(real.bind(declarations)).map((name) => [name, dll]));
  return { bind, lastError: () => 1326 };
});
vi.mock("node:child_process", () => ({
  execFile: (program, args, _options, done) => system.calls.push([program, ...args]) && done(null),
}));
vi.mock("../../../../adapters/start-program.js", () => ({
  startProgram: async (program) => ({ ...startLine(program, program.line), ended: Promise.resolve(7), forget() {} }),
}));

const stage = useMemoryStage({ tools: "autoit", allow_shutdown: true, allow_run_as: true });

function use(name, args, shutDown?) {
  Object.assign(stage.backend, { processes: { shutDown }, launchEnv: { A: "1" } });
  return stage.client.call(name, args);
}
const on = (platform) => vi.stubGlobal("process", Object.create(process, { platform: { value: platform } }));
const logon = { user: "ann", domain: "WORK", password: "hunter2", program: '"C:\\a b.exe" /x', showFlag: 6 };
const wide = (text) => Buffer.from(text, "utf16le");

beforeEach(() => void Object.assign(system, { calls: [], succeeds: 1 }));
afterEach(() => vi.unstubAllGlobals().unstubAllEnvs());

it.each([
  [0, ["ExitWindowsEx", 0, 0x80000000], "loginctl terminate-session 3"],
  [1, ["ExitWindowsEx", 1, 0x80000000], "systemctl halt --check-inhibitors=yes"],
  [6, ["ExitWindowsEx", 6, 0x80000000], "systemctl reboot --check-inhibitors=no"],
  [25, ["ExitWindowsEx", 24, 0x80000000], "systemctl poweroff --check-inhibitors=yes"],
  [32, ["SetSuspendState", 0, 0, 0], "systemctl suspend --check-inhibitors=yes"],
  [64, ["SetSuspendState", 1, 0, 0], "systemctl hibernate --check-inhibitors=yes"],
])("turns the shutdown flags %i into each system's call", async (flags, windows, linux) => {
  vi.stubEnv("XDG_SESSION_ID", "3");
  await use("shutdown", { flags }, shutDownWindows);
  expect(system.calls.at(-1)).toEqual(windows);
  expect(system.calls.some(([name]) => name === "AdjustTokenPrivileges")).toBe(flags !== 0);
  await use("shutdown", { flags }, shutDownLinux);
  expect(system.calls.at(-1).join(" ").replace(" --no-ask-password", "")).toBe(linux);
});

it.each([
  ["runAs", 0, 0, null],
  ["runAs", 2, 2, null],
  ["runAsWait", 5, 1, wide("A=1\0\0")],
])("gives %s's credentials to Windows alone, with the logon flag %i", async (tool, logonFlag, profile, environment) => {
  on("win32");
  const { text } = await use(tool, { ...logon, logonFlag });
  expect(text).toMatch(tool === "runAs" ? /process ID: \d+$/ : /exit code: 7$/);
  expect(text).not.toContain("hunter2");
  expect(system.calls[0]).toEqual([
    ...["CreateProcessWithLogonW", "ann", "WORK", "hunter2", profile, null, wide(`${logon.program}\0`), 0x410],
    ...[environment, stage.home, expect.objectContaining({ dwFlags: 1, wShowWindow: 6 }), expect.anything()],
  ]);
});

it("says why the system refused, without the credentials", async () => {
  system.succeeds = 0;
  const failure = async (...call) => {
    const { isError, text } = await use(...call);
    expect(isError, text).toBe(true);
    return text;
  };
  expect(await failure("shutdown", { flags: 1 }, shutDownWindows)).toContain("refused the halt (error 5)");
  on("linux");
  expect(await failure("runAs", { ...logon, logonFlag: 0 })).toContain("unsupported");
  on("win32");
  const message = await failure("runAs", { ...logon, logonFlag: 0 });
  expect(message).toContain("password is wrong");
  expect(message).not.toMatch(/hunter2|ann/);
});
