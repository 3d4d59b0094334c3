import { expect, it } from "vitest";
import { autostartFile, taskFile, unitFile } from "../../src/client/start/definitions.js";
import { parseTask } from "./task.js";

const BOOLEAN = /^(true|false)$/;
const DURATION = /^PT\d+[HMS]$/;
const NOT_EMPTY = /./;

/**
 * What Microsoft's page "Task Scheduler Schema" allows in the types that the task uses, as far as it uses them. Only
 * the trigger's children have an order.
 */
const SCHEMA = {
  "@_version": /^1\.3$/,
  "@_xmlns": /^http:\/\/schemas\.microsoft\.com\/windows\/2004\/02\/mit\/task$/,
  RegistrationInfo: { Description: /.*/ },
  Triggers: { LogonTrigger: { Enabled: BOOLEAN, UserId: NOT_EMPTY } },
  Principals: {
    Principal: {
      "@_id": /^[A-Za-z_][\w.-]*$/,
      UserId: NOT_EMPTY,
      LogonType: /^(S4U|Password|InteractiveToken|InteractiveTokenOrPassword)$/,
      RunLevel: /^(LeastPrivilege|HighestAvailable)$/,
    },
  },
  Settings: {
    AllowStartOnDemand: BOOLEAN,
    MultipleInstancesPolicy: /^(Parallel|Queue|IgnoreNew|StopExisting)$/,
    DisallowStartIfOnBatteries: BOOLEAN,
    StopIfGoingOnBatteries: BOOLEAN,
    IdleSettings: { StopOnIdleEnd: BOOLEAN },
    ExecutionTimeLimit: DURATION,
    Priority: /^(\d|10)$/,
  },
  Actions: { "@_Context": NOT_EMPTY, Exec: { Command: /^.{1,260}$/, Arguments: /.*/ } },
};

function matcher(rule: object): unknown {
  if (rule instanceof RegExp) return expect.stringMatching(rule);
  return Object.fromEntries(Object.entries(rule).map(([name, inner]) => [name, matcher(inner)]));
}

const COMMAND = ["C:\\R&D 工具\\node.exe", "C:\\a b\\service.js", "DESKWATCH_HOME=D:\\"];
const task = (env: Record<string, string> = { USERDOMAIN: "PC" }) => parseTask(taskFile(COMMAND, env, "Zoë & co"));

it("writes a task that the schema allows", () => {
  const { Triggers, Actions, Principals } = task();
  expect(task()).toEqual(matcher(SCHEMA));
  expect(Object.keys(Triggers.LogonTrigger)).toEqual(["Enabled", "UserId"]);
  expect(Actions["@_Context"]).toBe(Principals.Principal["@_id"]);
});

it("overrides each of Task Scheduler's defaults that would end or slow a daemon", () => {
  expect(task()).toMatchObject({
    Triggers: { LogonTrigger: { UserId: "PC\\Zoë & co" } },
    Principals: { Principal: { UserId: "PC\\Zoë & co", LogonType: "InteractiveToken", RunLevel: "LeastPrivilege" } },
    Settings: {
      ExecutionTimeLimit: "PT0S",
      DisallowStartIfOnBatteries: "false",
      StopIfGoingOnBatteries: "false",
      MultipleInstancesPolicy: "IgnoreNew",
      Priority: "4",
    },
    Actions: { Exec: { Command: "C:\\Windows\\System32\\wscript.exe" } },
  });
  expect(task().Actions.Exec.Arguments).toContain(
    '"C:\\R&D 工具\\node.exe" "C:\\a b\\service.js" "DESKWATCH_HOME=D:\\."',
  );
  expect(task({ USERDOMAIN: "WORKGROUP", COMPUTERNAME: "DESK" }).Principals.Principal.UserId).toBe("DESK\\Zoë & co");
});

it("quotes a command as units and desktop entries want it", () => {
  const command = ["/a b/$node", '/50% "x" \\ $y `z`'];
  expect(unitFile(command)).toContain('\nExecStart="/a b/$node" "/50%% \\"x\\" \\\\ $$y `z`"\n');
  expect(autostartFile(command)).toContain('\nExec="/a b/\\\\$node" "/50%% \\\\"x\\\\" \\\\\\\\ \\\\$y \\\\`z\\\\`"\n');
});

it("refuses a path that a manager would misread", () => {
  expect(() => taskFile(["C:\\%TEMP%\\node.exe"], {}, "a")).toThrow("Move or rename");
  expect(() => unitFile(["/it's/node"])).toThrow("has a quote");
  for (const define of [unitFile, autostartFile]) expect(() => define(["/node", "a\nExec=b"])).toThrow("control");
});
