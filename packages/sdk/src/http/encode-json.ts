import { MillraceError } from '../errors.ts';

/** Well past what the server accepts, and well short of the stack's end. */
const MAX_DEPTH = 500;

interface Damage {
  path: (string | number)[];
  what: string;
}

const damage = (what: string): Damage => ({ path: [], what });

function checkNumber(value: number): Damage | undefined {
  if (!Number.isFinite(value)) return damage(`is ${value}, which JSON cannot hold. Send null or a string`);
  if (!Number.isInteger(value) || Number.isSafeInteger(value)) return undefined;
  return damage(`is ${value}, an integer too long to keep exactly. Send it as a string`);
}

function checkMembers(members: Iterable<[string | number, unknown]>, ancestors: object[]): Damage | undefined {
  for (const [name, member] of members) {
    // An undefined property is an absent one; in a list it would turn into null.
    const found = member === undefined && typeof name === 'string' ? undefined : check(member, ancestors);
    if (found) return { ...found, path: [name, ...found.path] };
  }
  return undefined;
}

function checkObject(value: object, ancestors: object[]): Damage | undefined {
  if (ancestors.includes(value)) return damage('contains itself. Send a copy without the circle');
  if (ancestors.length > MAX_DEPTH) return damage('is nested too deeply. Flatten it');
  if (ArrayBuffer.isView(value)) return damage('is binary data. Send it as a base64 string');
  if (value instanceof Date && Number.isNaN(value.getTime())) return damage('is an invalid Date. Send a valid one');
  const inner = [...ancestors, value];
  if ('toJSON' in value && typeof value.toJSON === 'function') {
    const replacement: unknown = value.toJSON();
    if (replacement !== value) return check(replacement, inner);
  }
  if (Array.isArray(value)) return checkMembers(value.entries(), inner);
  const kind = Object.prototype.toString.call(value).slice('[object '.length, -1);
  if (kind === 'Object') return checkMembers(Object.entries(value), inner);
  return damage(`is of the type ${kind}, whose content JSON would drop. Send a plain object or a list`);
}

function check(value: unknown, ancestors: object[]): Damage | undefined {
  switch (typeof value) {
    case 'string':
    case 'boolean':
      return undefined;
    case 'number':
      return checkNumber(value);
    case 'object':
      return value === null ? undefined : checkObject(value, ancestors);
    case 'bigint':
      return damage('is a BigInt, which JSON cannot hold. Send it as a string');
    default:
      return damage(`is of the type ${typeof value}, which JSON cannot hold. Send null, or leave it out`);
  }
}

/** `JSON.stringify`, but it refuses a value that would not arrive as it is, and says where that value is. */
export function encodeJson(body: unknown): string {
  const found = check(body, []);
  if (!found) return JSON.stringify(body);
  const steps = found.path.map((step, index) => (typeof step === 'number' ? `[${step}]` : index ? `.${step}` : step));
  const place = steps.slice(0, 20).join('') + (steps.length > 20 ? '…' : '');
  throw new MillraceError({ code: 'INVALID_VALUE', detail: `${place || 'The body'} ${found.what}.` });
}
