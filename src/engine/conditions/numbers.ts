/** Numbers as people write them: `45%`, `$1,250.50`, `1.250,5`, `12 500`, `−3 °C`. */

/** Most decimal scripts, by their zero. Full-width digits become plain ones in normalising. */
const ZEROS = [0x660, 0x6f0, 0x966, 0x9e6, 0xe50];
const OTHER_DIGITS = /[\u0660-\u0669\u06f0-\u06f9\u0966-\u096f\u09e6-\u09ef\u0e50-\u0e59]/g;
/** The first number is looked for in so many characters. */
const REACH = 10_000;

/** The forms of a number without its sign. The first that fits counts, and each has its decimals apart. */
const FORMS = [
  // A point or a comma before exactly three digits makes groups, except in 1.250, which is read as programs write it.
  /^([1-9]\d{0,2}(?:,\d{2})*(?:,\d{3})+)(?:\.(\d+))?(?!\d)/,
  /^([1-9]\d{0,2}(?:\.\d{3})+(?=,\d)|[1-9]\d{0,2}(?:\.\d{3}){2,})(?:,(\d+))?(?!\d)/,
  /^([1-9]\d{0,2}(?:[ '’]\d{3})+)(?:[.,](\d+))?(?!\d)/,
  /^(\d*)(?:[.,](\d+))?/,
];

function plainDigit(digit: string): string {
  const code = digit.charCodeAt(0);
  return String(code - (ZEROS.findLast((zero) => zero <= code) as number));
}

export function firstNumber(written: string): number | undefined {
  const text = written.slice(0, REACH).normalize("NFKC").replace(OTHER_DIGITS, plainDigit).replaceAll("\u066b", ".");
  const start = text.search(/\d|(?<![\p{L}.])\.\d/u);
  if (start < 0) return undefined;
  const rest = text.slice(start);
  const [, whole = "", decimals = "0"] = FORMS.map((form) => form.exec(rest)).find(Boolean) ?? [];
  // The hyphen of "Item-5" is no sign.
  const isNegative = /(?<![\p{L}\d-])[-−–]\p{Sc}?$/u.test(text.slice(Math.max(0, start - 3), start));
  return Number(`${isNegative ? "-" : ""}0${whole.replace(/\D/g, "")}.${decimals}`);
}
