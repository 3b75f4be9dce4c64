// Rows hold a hash of these patterns, and `verify` makes it again. So a change here needs a migration.

const ANY = '*';

const MONTH = String.raw`(?:(?:jan|febr?)(?:uary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|(?:sept?|oct|nov|dec)(?:[eo]m?ber)?)\b\.?`;
const WEEKDAY = String.raw`(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?`;
const DAY = String.raw`\d{1,2}(?:st|nd|rd|th)?\b`;

/** What varies, though it may have no digit. Every repetition is bounded, because a worker writes the text. */
const VARYING = [
  /\b\d{4}-\d\d-\d\dT[\d:.]{4,18}Z?/g,
  new RegExp(String.raw`\b(?:${WEEKDAY},? )?(?:${MONTH} ${DAY}|${DAY} ${MONTH})`, 'gi'),
  /\b\d{1,2}:\d\d(?::\d\d)?(?: ?(?:[ap]m|[AP]M)\b)?(?: (?:UTC|GMT|[A-Z]{1,3}[SDE]T)\b)?/g,
  /\b[\w.+-]{1,64}@[\w-]{1,63}\.[\w.-]{1,190}\b/g,
  /\b[\d.]{1,20} ?(?:(?:milli)?second|minute|hour|day|time|attempt|ms|sec|min)s?\b/g,
  /(?<=\bfailed )once\b/g,
  /(?<=(?:\b(?:id|key|ref|reference)|_id|[a-z]Id|ID)"?(?:=|: ?"| #))[\w-]+/g,
];

const WORD = /[\p{L}\p{N}]+(?:[_-][\p{L}\p{N}]+)*/gu;
/** Dates, addresses, amounts and lists have several parts, and not always as many. */
const RUN = /[-+$€£¥]{0,2}\*(?:[-+.,:/=" ]{0,4}\*)*=*/g;

const NAMES_WITH_DIGITS = /^(?:s3|ec2|3ds2?|oauth2|utf-?(?:8|16)|ipv[46]|x509|sha-?(?:1|256|512)|base64)$/i;

/** A message's own name for what went wrong: "code 51", "SQLSTATE 23505", "ORA-00942". */
const ERROR_CODE = /^[A-Z]{0,2}\d[\dA-Z]{0,4}$/;
const BEFORE_CODE =
  /(?:(?<!zip |postal |post|area |bar)code|status|error|errno|sqlstate|http(?:\/[\d.]+)?)[ "':=([]*$/i;
const VENDOR_CODE = /^(?:ORA|ERR|SQL|PLS|TNS)[_-]?\d{1,5}$/;

const HTTP_STATUS = /^(?:30[1-478]|4(?:0\d|1[0-8]|2[1-689]|31|51|99)|5(?:0[0-8]|1[01]|2\d))$/;
const BEFORE_STATUS =
  /(?:\b(?:returned|returns|responded|response|answered|replied|said|says|gave|got|received|failed|with|an?|upstream|gateway)|[:([>→]|^) ?$/i;
const AFTER_STATUS =
  /^[ :,(-]{0,3}(?:from|error|response|status|bad |unauth|forbidden|conflict|too many|internal|(?:service )?unavailable|gateway)/i;
/** These make a number an id or an amount, whatever it looks like. */
const BEFORE_NUMBER =
  /(?:\b(?:order|invoice|payment|customer|account|user|item|parcel|amount|total|balance|limit|line|row|port|number|id)|_id)[ "':=#([]*$/i;
const AFTER_NUMBER = /^(?:[.,]\d| (?:[A-Z]{3}\b(?<!API)|bytes|items|rows|records))/;

const CONTEXT = 24;

function isCode(word: string, before: string, after: string): boolean {
  if (NAMES_WITH_DIGITS.test(word) || VENDOR_CODE.test(word)) return true;
  if (ERROR_CODE.test(word) && BEFORE_CODE.test(before)) return true;
  if (!HTTP_STATUS.test(word) || BEFORE_NUMBER.test(before) || AFTER_NUMBER.test(after)) return false;
  return BEFORE_STATUS.test(before) || AFTER_STATUS.test(after) || after.startsWith(' Not Found');
}

/** Each hump after the first needs a capital, so that a run of small letters can be matched in only one way. */
const CAMEL_CASE = /^[A-Z]{0,5}[a-z]{2,}(?:[A-Z]{1,5}[a-z]{2,}){0,5}$/;

/** A generated id need not have a digit. Unlike a name in camel case, it changes case all the time. */
function looksRandom(part: string): boolean {
  if (/^(?:[a-f]{8,}|[A-F]{8,})$/.test(part)) return true;
  const changes = part.match(/[a-z][A-Z]/g)?.length ?? 0;
  return part.length >= 10 && changes >= 2 && !CAMEL_CASE.test(part);
}

function maskWord(word: string, at: number, text: string): string {
  if (!/\p{N}/u.test(word)) return word.split(/[_-]/).some(looksRandom) ? ANY : word;
  const end = at + word.length;
  return isCode(word, text.slice(Math.max(0, at - CONTEXT), at), text.slice(end, end + CONTEXT)) ? word : ANY;
}

/** The message with a `*` for each id, number and time. Statuses and error codes stay: a 503 is not a 404. */
export function patternOf(message: string, workflowId = ''): string {
  const spaced = message.replaceAll(/\s+/g, ' ');
  const masked = VARYING.reduce((text, varying) => text.replaceAll(varying, ANY), spaced);
  const isOwnId = (word: string): boolean => word === workflowId && word.length > 2 && !/^\d+$/.test(word);
  return masked
    .replaceAll(WORD, (word: string, at: number) => (isOwnId(word) ? ANY : maskWord(word, at, masked)))
    .replaceAll(RUN, ANY)
    .trim();
}
