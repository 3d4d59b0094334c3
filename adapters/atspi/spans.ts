/**
 * Gecko has no elements for a page's text. An element holds its own text, in which a mark stands for each child. So each
 * stretch of one style is made an element here, as it is in Chromium.
 */
import type { NodeId } from "../../streams/ports.js";
import { Accessible } from "./accessible.js";
import { R, S, type StateSet } from "./vocabulary.js";

/** Stands in a text for a child element. */
export const EMBEDDED = "\ufffc";
/** Past so many changes of style in one element, its text is parted only at its children and its line breaks. */
const MAX_STYLES = 40;
/** Of a longer text, the rest is one span that has all of it. */
const MAX_CHARS = 200_000;
/** A span has these states of its element, and no others. */
const SHARED = [S.enabled, S.sensitive, S.showing, S.visible].reduce((bits, state) => bits | (1 << state), 0);

export class Span extends Accessible {
  constructor(
    private readonly holder: Accessible,
    private readonly start: number,
    private readonly end: number,
  ) {
    super(holder.others, holder.app, `${holder.id}@${start}-${end}`, "");
  }

  /** Gives undefined for the id of any other element. */
  static withId(id: NodeId, others: Accessible["others"]): Span | undefined {
    const [, holder, start, end] = (id.includes("@") && /^(.+)@(\d+)-(\d+)$/.exec(id)) || [];
    return holder ? new Span(others.element(holder), Number(start), Number(end)) : undefined;
  }

  override async call<T>(): Promise<T | undefined> {
    return undefined;
  }

  override async get<T>(_face: string, property: string): Promise<T | undefined> {
    return property === "CharacterCount" ? ((this.end - this.start) as T) : undefined;
  }

  override async request(_face: string, member: string, ...rest: [string?, ...unknown[]]): Promise<boolean> {
    if (member !== "ScrollTo") return false;
    return this.holder.request("Text", "ScrollSubstringTo", "iiu", this.start, this.end, rest[1]);
  }

  override async offers(face: string): Promise<boolean> {
    return face === "Text";
  }

  override async role(): Promise<number> {
    return R.static;
  }

  override async states(): Promise<StateSet | undefined> {
    const states = await this.holder.states();
    return states && [(states[0] ?? 0) & SHARED, 0];
  }

  override name(): Promise<string> {
    return this.textUpTo(MAX_CHARS);
  }

  /** Gecko pads each character of two units with a byte order mark. */
  override async textUpTo(length: number): Promise<string> {
    const end = Math.min(this.end, this.start + length);
    return (await this.holder.call<string>("Text", "GetText", "ii", this.start, end))?.replaceAll("\ufeff", "") ?? "";
  }

  override styleAt(): ReturnType<Accessible["styleAt"]> {
    return this.holder.styleAt(this.start);
  }

  override async parent(): Promise<Accessible> {
    return this.holder;
  }

  protected override box(): Promise<number[] | undefined> {
    return this.holder.call("Text", "GetRangeExtents", "iiu", this.start, this.end, this.coords);
  }
}

/** The element's children, with the spans of its own text between them. */
export async function withSpans(element: Accessible, children: Accessible[]): Promise<Accessible[]> {
  const length = (await element.get<number>("Text", "CharacterCount")) ?? 0;
  if (length <= children.length) return children;
  const characters = [...(await element.textUpTo(Math.min(length, MAX_CHARS)))];
  const all: Accessible[] = [];
  let [child, styles] = [0, 0];
  for (let start = 0, end = 1; start < characters.length; start = end++) {
    if (characters[start] === EMBEDDED) {
      all.push(...children.slice(child, ++child));
      continue;
    }
    const isBreak = (at: number): boolean => characters[at] === EMBEDDED || characters[at] === "\n";
    while (end < characters.length && !isBreak(end) && !isBreak(start)) end++;
    const restyled = end - start > 1 && styles++ < MAX_STYLES ? (await element.styleAt(start)).end : end;
    if (restyled > start) end = Math.min(end, restyled);
    all.push(new Span(element, start, end === MAX_CHARS ? length : end));
  }
  return [...all, ...children.slice(child)];
}
