/** What an element without a name may be, going by the names that its programmer has used. */
import { cut } from "./text.js";

const MAX_CLUE_CHARS = 40;
/** Only so much of a list of classes is looked at. */
const MAX_SOURCE_CHARS = 500;

/** The classes of icon fonts and sets, such as `fa-trash` and `close-icon`. */
const ICON = /^(?:(?:\w+[-_])?(?:\w*icons?|ico)|fa|bi|mdi|lucide|feather|ri|ti|pi|ion)[-_]+(.+)$|^(.+?)[-_]+icon$/i;
/** These say how a thing looks or lies, and not what it is. */
const LOOKS = new RegExp(
  "^(?:(?:ui|btn|button|icons?|ico|img|image|svg|fa[srlbd]?|fw|bi|mdi|\\w*icon|material-\\S+|wrapper|container|inner|outer|" +
    "primary|secondary|default|solid|regular|light|dark|outline|link|small|large|xs|sm|md|lg|xl|\\dx|clearfix|block|inline|" +
    "flex|grid|hidden|absolute|relative|rounded|border|shadow|transition)|" +
    "(?:ui-(?:state|corner|widget|helper|button)|[pm][trblxyse]?|[whdz]|m(?:in|ax)-[wh]|size|text|bg|flex|grid|col|gap|rounded|" +
    "border|shadow|items|justify|font|float|pull|cursor|inline|opacity|transition|duration|ng|css|sc|jsx|svelte)-.*|" +
    "(?:btn|button)-+(?:primary|secondary|default|outline.*|link|icon|sm|lg|light|dark))$",
  "i",
);
/** A class by which a page marks what was clicked or chosen. It is often the only trace of that. */
const STATE = /(?:^|[-_])(active|selected|checked|clicked|current|on|open|done|liked|starred|disabled|error)$/i;
/** A run of letters and digits that a build tool has made up. */
const HASH = /(?:^|[-_.]+)(?=[a-z]*\d+[a-z]+\d|[a-z]+\d+[a-z]|\d{5})[a-z\d]{5,}$/i;

/** Undefined for a name that tells a reader nothing. */
function telling(name = ""): string | undefined {
  const word = LOOKS.test(name) ? "" : name.replace(HASH, "");
  return /^[\p{L}\d][\p{L}\d_. -]*$/u.test(word) && /\p{L}{2}/u.test(word) && !LOOKS.test(word) ? word : undefined;
}

function iconIn(name: string): string | undefined {
  const [, after, before] = (!LOOKS.test(name) && ICON.exec(name)) || [];
  return telling(after ?? before);
}

function stemOf(address: string): string {
  if (/^(?:data|blob):/.test(address)) return "";
  const file = (address.split(/[?#]/)[0] as string).split(/[\\/]/).at(-1) as string;
  return file.replace(/\.\w+$/, "").replace(/@\dx$/, "");
}

export interface CodeNames {
  /** The address or path of its picture. */
  file?: string;
  id?: string;
  /** Apart by spaces. */
  classes?: string;
}

/** The most telling of these names, and after it a class that marks the element as chosen. */
export function clueOf({ file = "", id = "", classes = "" }: CodeNames): string | undefined {
  const all = classes.slice(0, MAX_SOURCE_CHARS).split(/\s+/);
  const kinds = all.filter((name) => !STATE.test(name));
  const stem = stemOf(file).slice(0, MAX_SOURCE_CHARS);
  const names = [iconIn(stem), telling(stem), ...kinds.map(iconIn), telling(id.slice(0, MAX_SOURCE_CHARS))];
  const what = [...names, ...kinds.map(telling)].find(Boolean);
  const state = all.map((name) => STATE.exec(name)?.[1]).find(Boolean);
  // An id that only counts says where a thing is, as of a board's square, and its last class what it holds.
  const kind = what === id && /\d$/.test(id) ? kinds.map(telling).findLast(Boolean) : undefined;
  const words = what && kind && !id.includes(kind) ? `${what} ${kind}` : what;
  return [words && cut(words, MAX_CLUE_CHARS), state].filter(Boolean).join(" ") || undefined;
}
