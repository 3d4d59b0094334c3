/** Makes a flow of a trail: several clicks become the one step that they mean, and an effect becomes an `expect`. */
import { DeskError } from "../../../streams/errors.js";
import { quote } from "../../../streams/text.js";
import type { Flow, FlowStep } from "./step.js";
import { columnKey, Templater } from "./template.js";
import type { Noted } from "./trail.js";
import { steadyPart } from "./wording.js";

const CONFIRMS = /^button "(open|save|select|upload|choose|ok)"$/i;

const isPlainClick = ({ step }: Noted): boolean => step.tool === "click" && !step.button && !step.count && !step.at;
const isKey = ({ step }: Noted, keys: RegExp): boolean =>
  step.tool === "press" && step.target === undefined && keys.test(String(step.keys));
const isTyping = ({ step }: Noted): boolean => step.tool === "type" && !step.submit;
const setsValue = ({ step }: Noted): boolean =>
  ["select", "set_value"].includes(String(step.action)) && "value" in step;

function asMenu(noted: Noted, path: string[]): Noted {
  const { window, seen } = noted.step;
  const step = { tool: "act", window, action: "menu", value: path.join(" > "), expect: noted.step.expect };
  const { target: _, ...rest } = seen ?? {};
  return { ...noted, menu: noted.menu && { ...noted.menu, path }, step: { ...step, seen: rest } };
}

function asChosenFile(typing: Noted, last: Noted): Noted {
  const { window, text, seen: { title, dialog } = {} } = typing.step;
  return { ...last, step: { tool: "act", window, action: "choose_file", value: text, seen: { title, dialog } } };
}

/** The one step that two mean together, if they do. */
function joined(first: Noted, second: Noted): Noted | undefined {
  if (first.window !== second.window) return undefined;
  if (first.menu && second.menu && (first.menu.leadsOn || first.sign?.kind === "menu")) {
    const { path, fromBar } = second.menu;
    const shared = first.menu.path.indexOf(path[0] as string);
    return asMenu(second, fromBar ? path : [...first.menu.path.slice(0, shared < 0 ? undefined : shared), ...path]);
  }
  if (first.sign?.kind === "opened" || first.sign?.kind === "closed") return undefined;
  const hasTarget = second.step.target !== undefined;
  const isSameElement = hasTarget && first.ref === second.ref;
  // A step with a target finds its own way there.
  if (isKey(first, /^((Shift\+)?Tab ?)+$/) && hasTarget) return second;
  if (isSameElement && isPlainClick(first) && (second.step.clear || second.withheld || setsValue(second)))
    return second;
  if (isSameElement && setsValue(first) && (setsValue(second) || second.step.clear)) return second;
  if (first.ref === second.ref && isKey(first, /^Control\+a$/) && second.step.tool === "type" && hasTarget)
    return { ...second, step: { ...second.step, clear: true } };
  if (isTyping(first) && isKey(second, /^Enter$/) && second.step.expect === undefined)
    return { ...first, sign: second.sign, step: { ...first.step, submit: true } };
  if (isTyping(first) && namesFile(first) && isPlainClick(second) && CONFIRMS.test(second.step.target ?? ""))
    return asChosenFile(first, second);
  if (first.inFileDialog && isKey(first, /^Control\+[la]$/) && second.step.tool === "type") return second;
  const keys = /^((Shift\+)?Tab ?)+$|^(Up ?)+$|^(Down ?)+$/;
  if (isKey(first, keys) && isKey(second, keys) && String(first.step.keys).length < 200)
    return { ...first, sign: second.sign, step: { ...first.step, keys: `${first.step.keys} ${second.step.keys}` } };
  return undefined;
}

const namesFile = ({ inFileDialog, step, withheld }: Noted): boolean => !!inFileDialog && !!step.clear && !withheld;

function condensed(trail: readonly Noted[]): Noted[] {
  const steps: Noted[] = [];
  for (const each of trail) {
    let next = each.menu ? asMenu(each, each.menu.path) : each;
    for (let both = steps[0] && joined(steps.at(-1) as Noted, next); both; ) {
      steps.pop();
      next = both;
      both = steps[0] && joined(steps.at(-1) as Noted, next);
    }
    steps.push(next);
  }
  return steps.map((noted) => {
    const isAnswered = noted.sign?.kind === "closed" || noted.sign?.kind === "opened";
    return noted.step.submit && namesFile(noted) && isAnswered ? asChosenFile(noted, noted) : noted;
  });
}

/** Typing and choosing check their own result, and what changes around them depends on their input. */
const checksItself = ({ tool, action, submit }: FlowStep): boolean =>
  (tool === "type" && !submit) ||
  (tool === "act" && !["menu", "invoke"].includes(String(action))) ||
  tool === "windows";

function expectationOf({ step, sign }: Noted, templater: Templater): FlowStep {
  if (step.expect !== undefined || !sign || sign.kind === "menu") return {};
  if (sign.kind === "closed") return step.tool === "windows" || step.action === "choose_file" ? {} : { closes: true };
  if (step.tool === "windows") return {};
  if (sign.kind === "opened") {
    const title = sign.isNewTitle ? steadyPart(templater.text(sign.title)) : undefined;
    return title ? { expect: { window: title } } : sign.isDialog ? { expect: { target: "dialog" } } : {};
  }
  const whole = templater.text(sign.text);
  const text = checksItself(step) || step.tool === "press" ? undefined : steadyPart(whole);
  if (text === undefined || text === whole.trim()) return text === undefined ? {} : { expect: { text } };
  // The last run's "Receipt 17" may still be there, so this one must be another.
  return { expect: { ...(whole.startsWith(text) && { target: `${JSON.stringify(text)}…` }), text, changed: true } };
}

export interface Tidied {
  flow: Flow;
  /** The secrets that its steps name, each with what it is to be tied to. */
  secrets: { name: string; app: string; page?: string }[];
}

/** `inputs` has the value that was typed for each. Throws `invalid` for one that no step has. */
export function flowOf(name: string, trail: readonly Noted[], inputs: Record<string, string>): Tidied {
  const templater = new Templater(inputs);
  const declared: Flow["inputs"] = Object.fromEntries(
    Object.entries(inputs).map(([key, example]) => [key, { example }]),
  );
  const secrets: Tidied["secrets"] = [];
  const windows: string[] = [];
  const withheldText = ({ withheld, step }: Noted): FlowStep => {
    if (!withheld) return {};
    const stem =
      columnKey(withheld.label)
        .replace(/^\p{N}+/u, "")
        .slice(0, 24) || "text";
    if (withheld.from === "secret") {
      const secret = `${name.slice(0, 36).replace(/[ _.-]+$/, "")}-${stem}`;
      if (!secrets.some((each) => each.name === secret))
        secrets.push({ name: secret, app: step.window ?? "", page: step.seen?.page });
      return { secret };
    }
    const key = Object.hasOwn(declared, stem) ? `${stem}${Object.keys(declared).length + 1}` : stem;
    declared[key] = { description: "It was typed where nothing showed it, so it was not kept." };
    return { text: `{{${key}}}` };
  };
  const steps = condensed(trail).map((noted): FlowStep => {
    const { seen, ...step } = templater.step(noted.step);
    if (noted.window && !windows.includes(noted.window)) windows.push(noted.window);
    const numbered = seen && { window: windows.indexOf(noted.window ?? "") + 1, ...seen };
    return { ...step, ...withheldText(noted), ...expectationOf(noted, templater), seen: numbered };
  });
  const missing = Object.keys(inputs).find((key) => !templater.found.has(key));
  if (missing === undefined) return { flow: JSON.parse(JSON.stringify({ inputs: declared, steps })), secrets };
  throw new DeskError(
    "invalid",
    `No step has the value that is given for the input ${quote(missing, 64)}. Give each input exactly as it was typed or chosen.`,
  );
}
