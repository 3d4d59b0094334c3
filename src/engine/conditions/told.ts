/** What a hit is told as: the element that matched, and the words in it that did. */
import type { View } from "../../../streams/mirror/view.js";
import { cut, QUOTE_CHARS } from "../../../streams/text.js";
import { type Quotation, quotePhrase } from "../query/quotation.js";
import { phraseOf, type Sighting, type Sought } from "../query/sought.js";

const wordsOf = ({ name, value }: View): string => value || name;

/** The line that matched. Without one, the element's own words. */
export function quotationOf({ view, pieces, quotation }: Sighting, sought: Sought): Quotation {
  const text = (pieces ?? [view]).map(wordsOf).join(" ");
  return quotation ?? quotePhrase(text, phraseOf(sought)) ?? { line: cut(text, QUOTE_CHARS), times: 1 };
}
