/** Searching the part of a document that is out of view, which has no elements. Its pages are turned, as `read` does. */
import { type View, walk } from "../../../streams/mirror/view.js";
import type { Role } from "../../../streams/model.js";
import { fold, quote } from "../../../streams/text.js";
import { elementLabel } from "../render/lines.js";
import type { Found } from "../windows/look.js";
import { holdsPhrase } from "../windows/names.js";
import { asksInside, type FarResult, type FarSearch, isAround, MAX_MATCHES, NOTHING, rolesMeant } from "./far.js";
import { type Paragraph, paragraphsOf } from "./paragraphs.js";
import { quotePhrase } from "./quotation.js";
import { linksOf } from "./selector.js";
import { phraseOf, type Sighting, type Sought, sightings } from "./sought.js";

const PARAGRAPHS: readonly (Role | undefined)[] = ["paragraph", "heading"];
/** A document may hold these too, but `read` gives only their text. */
const OBJECTS: readonly (Role | undefined)[] = ["link", "image", "table", "row", "cell"];

/** An ordinal, as in `heading #7`, counts what its first part means. */
function asksFor(sought: Sought, roles: readonly (Role | undefined)[]): boolean {
  const { selector } = sought;
  const own = isCounted(sought) ? { ...sought, selector: selector?.ordinal?.among } : sought;
  return selector?.ref === undefined && rolesMeant(own).some((role) => roles.includes(role));
}

const isCounted = ({ selector }: Sought): boolean => !!selector?.ordinal && selector.readings.length === 0;

/** It names the document or a kind of paragraph, and so hardly means anything else in the window. */
export const asksForParagraph = (document: Found, sought: Sought): boolean =>
  asksFor(sought, PARAGRAPHS) || asksInside(document, sought);

export const mayBeInText = (document: Found, sought: Sought): boolean =>
  asksFor(sought, [undefined, ...OBJECTS]) || asksForParagraph(document, sought);

/** Showing another slide ends the editing of a text and the selection of a shape, and the next keys would miss them. */
function isEditingSlide({ mirror, view }: Found): boolean {
  let isEditing = false;
  // Shapes that have just been shown all say that they have the focus.
  walk(view, ({ states, editable }) => {
    isEditing ||= (editable && states.includes("focused")) || states.includes("selected");
  });
  return isEditing && !!mirror.tree?.node(view.id)?.slides;
}

/** An element for a paragraph that has none, so that a selector can be tried on it. */
const standIn = (document: View, { text, level }: Paragraph): View => ({
  ...document,
  ...{ role: level ? "heading" : "paragraph", name: "", value: text, facts: level ? { level } : undefined },
  ...{ states: ["offscreen"], editable: true, holdsFocus: false, children: [], paged: undefined },
});

export async function searchText({ call, sought, any, goesOn }: FarSearch, document: Found): Promise<FarResult> {
  const { mirror, view } = document;
  const label = elementLabel(view);
  const isInside = asksInside(document, sought);
  const { selector } = sought;
  const isPlaced = !selector?.chain || isAround(document, selector.chain.container);
  const onlyText = `out of view, ${label} gives only its text. Search for that, or use scroll`;
  if (!isInside && (isCounted(sought) || !asksFor(sought, [undefined, ...PARAGRAPHS])))
    return { ...NOTHING, unsearched: onlyText };
  if (isEditingSlide(document))
    return {
      ...NOTHING,
      unsearched: `the other slides of ${label} are left alone, since this one may have a selection. Use read, which ends that`,
    };

  const { paragraphs, gap } = await paragraphsOf(call, document, goesOn);
  const own: Sought = isInside
    ? { ...sought, selector: undefined }
    : { ...sought, selector: selector && linksOf(selector).at(-1) };
  const phrase = phraseOf(sought);
  const rows: Sighting[] = [];
  for (const [at, paragraph] of paragraphs.entries()) {
    if (rows.length === (any ? 1 : MAX_MATCHES)) break;
    const [match] = await sightings(call, mirror, [{ view: standIn(view, paragraph) }], own);
    if (!match) continue;
    const quotation = match.quotation ?? quotePhrase(paragraph.text, phrase);
    const page = paragraphs.slice(0, at + 1).findLast((each) => each.page)?.page;
    const excerpt = `out of view${page ? ` on page ${page}` : ""}, ${match.view.role} ${quote(quotation?.line ?? paragraph.text)}`;
    rows.push({ ...document, excerpt, quotation, far: true, inRow: at + 1 });
  }
  if (rows.length > 0 && (isInside || isPlaced)) return { kept: false, rows };
  // Writer makes two paragraphs of one that runs on to the next page.
  const runsOn = phrase && holdsPhrase(fold(paragraphs.map(({ text }) => text).join(" ")), fold(phrase));
  const mayBe = rows.length > 0 || (runsOn && !own.says && (!own.selector || own.loosely));
  if (mayBe) return { ...NOTHING, unsearched: `the text of ${label} has these words, and may hold it. Use read` };
  return { ...NOTHING, unsearched: gap ?? (!isInside && asksFor(sought, OBJECTS) ? onlyText : undefined) };
}
