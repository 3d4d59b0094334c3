/** One-time codes in the text of a notification. Other numbers stay, so a code is told by the words around it. */
import type { WindowInfo } from "./ports.js";

export const MASK = "[code]";

const any = (...lists: string[]): string => `(?:${lists.join("|")})`;

/** Whole words, in the scripts that put spaces between them. */
const WORDS = any(
  "(?:security|confirmation|access) (?:number|key)|confirm your|n[uú]mero de (?:seguridad|seguran[cç]a|confirmaci[oó]n)",
  "codes?|otp|totp|2fa|mfa|pin|(?:m|sms|push)?tan|token|passkey|one.?time|two.(?:factor|step)|(?:log|sign).?(?:in|on)",
  String.raw`c[oó]digos?|codice|codi|cod(?:ul)?|k[oó]d\p{L}{0,4}|kood\p{L}*|clave|senha|contraseña|mot de passe|has[lł]o|heslo`,
  String.raw`[sş]ifre\p{L}*|mã|код\p{L}{0,3}|парол\p{L}*|κωδικ\p{L}*|(?:use|enter)(?= \p{Nd}{4})|(?<=\d{4} )is your`,
);
/** Parts of compounds, and words of the scripts that join them. */
const STEMS = any(
  String.raw`\p{L}{3}(?:code|kode?n?|koodi\p{L}*)(?!\p{L})|pass(?:word|wort)|kennwort|wachtwoord|lösenord|salasana|jelszó`,
  "v[eé]rifi|authenti|autenti|bestätig|do[gğ]rulama|xác (?:minh|thực)|подтвержд",
  "[验驗校检檢认認确確动動态態证證权權全录錄][码碼]|[证證验驗]码|密[码碼]|口令|コード|認証|確認番号|暗証|パスワード|인증|코드|비밀번호",
  "رمز|كود|کد|التحقق|קוד|סיסמ|कोड|ओटीपी|কোড|รหัส",
);
const CUE = new RegExp(`(?<!\\p{L})${WORDS}(?!\\p{L})|${STEMS}`, "iu");

/** These kinds of code open nothing, so they are not masked. */
const OTHER_CODES = new RegExp(
  any(
    "(?:error|exit|status|return|zip|post(?:al)?|area|country|source|promo|coupon|discount|qr|bar|uni|studio|vs|claude|fehler|quell)[ -]?codes?",
    "code (?:review|coverage|postal|d'erreur)|(?:exited|failed) with code|lines of code|код ошибки|エラーコード",
  ),
  "giu",
);

const CURRENCY = any(String.raw`\p{Sc}|(?:USD|EUR|GBP|CHF|INR|RUB|CNY|JPY|Rs\.?|kr|zł|руб)(?!\p{L})|[元円원]`);
const AMOUNT = String.raw`\d{1,9}(?:[,.'\u00a0\u202f]\d{3}){0,4}(?:[.,]\d\d)?(?!\d)`;
const UNIT = any("[kmgt]i?b|bytes|ms|sec(?:ond)?s?|min(?:ute)?s?|hours?|[ap]m|st|nd|rd|th|files|items|points|messages");

/** What looks like a code only in part: a price, a date, a numbered thing, a version, a telephone number, a measure. */
const ORDINARY = any(
  String.raw`(?<!\p{L})${CURRENCY} ?${AMOUNT}|(?<!\d)${AMOUNT} ?${CURRENCY}(?! ?\d)`,
  String.raw`(?<!\d)(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4})(?!\d)|(?:19|20)\d\d[年년]`,
  String.raw`(?<!\p{L})(?:build|pr|invoice|order|commit|issue|ticket|version|port|room|limit:?) #?[\da-f]{4,12}(?![a-z\d])`,
  String.raw`(?<![a-z\d])(?:[a-z]{3,9}\d\d?|x86|(?:in|since|of) 20\d\d)(?![a-z\d-])`,
  String.raw`\+\d[\d ()-]{7,16}\d|(?<![\d-])(?:\d-)?(?:\d{3}-|\(\d{3}\) ?)\d{3}-\d{4}(?!\d)`,
  String.raw`(?<![a-z\d])\d{1,4} ?${UNIT}(?![a-z\d])|(?<![a-z\d])\d\d?h\d\d(?![a-z\d])`,
);

const D = String.raw`\p{Nd}`;
const GAP = String.raw`[ \u00a0\u2009\u202f\u2010-\u2013-]`;
const DIGITS = any(
  `${D}{4}${GAP}${D}{4}|${D}{3}(?:${GAP}${D}{3}){1,2}|${D}{2}(?:${GAP}${D}{2}){2,3}|${D}(?:${GAP}${D}){3,7}|${D}{4,10}`,
);
/** Letters mixed with digits, in one group or several. */
const MIXED = String.raw`(?=[a-z-]{0,12}\d)(?:[a-z\d]{3,5}(?:-[a-z\d]{3,5}){1,3}|(?=\d*[a-z])[a-z\d]{4,12})`;
/** Chinese and Japanese set no space around a code, so only Latin letters and digits make it part of a word. */
const alone = (shape: string): string => String.raw`(?<![a-z\p{Nd}])${shape}(?![a-z\p{Nd}])`;

const CODE = new RegExp(`(${ORDINARY})|${alone(any(MIXED, `(?:[a-z]{1,3}-)?${DIGITS}`))}`, "giu");
/** Letters alone count only where the sentence presents them. */
const PRESENTED = "(?<=(?:[Cc]ode|[Pp]assword|OTP|PIN)(?: is:?|[:：])? {0,2})";
const LETTERS = new RegExp(
  String.raw`${PRESENTED}\b(?:[A-Z]{3,4}-[A-Z]{3,4}|[a-z]{4}-[a-z]{4}|[A-Z]{5,8}(?![ ,]+\p{L}))(?![\w-])|(?<=one.time \w{4,8}(?: is|:) )[a-z]{6,8}(?=\.?$)`,
  "gu",
);
const LEADING_CAPITALS = /\b(?:[A-Z]{3,4}-[A-Z]{3,4}|[A-Z]{5,8})(?= is your\b)/g;
/** These need no word: Google's prefix, the last line of a message for WebOTP, and a message that is only a code. */
const EVIDENT = new RegExp(
  String.raw`\bG-\d{6}(?!\d)|(?<=@[\w.-]{3,60} #)\w{4,10}|(?<=^|: )(?:${D}{3}${GAP}?${D}{3}|${D}{7,8})(?=\.?\s*$)`,
  "gu",
);

/** `sender` may be all that says what the message is. */
export function maskCodes(text: string, sender = ""): string {
  const masked = text.replace(EVIDENT, MASK);
  if (!CUE.test(`${/^code\b/i.test(sender) ? "" : sender} ${text}`.replace(OTHER_CODES, ""))) return masked;
  return masked
    .replace(CODE, (_, ordinary?: string) => ordinary ?? MASK)
    .replace(LETTERS, MASK)
    .replace(LEADING_CAPITALS, MASK);
}

/** The programs that show a desktop's notifications, and keep the list of past ones. */
const NOTIFIERS =
  /^(ShellExperienceHost|ShellHost|gnome-shell|plasmashell|cinnamon|budgie-(panel|daemon)|swaync|dunst|.*notif(yd|ication|y-osd).*)$/i;

/** Whether what this window holds may be a notification's text. */
export function holdsNotifications({ app, notification }: Pick<WindowInfo, "app" | "notification">): boolean {
  return notification === true || NOTIFIERS.test(app);
}
