import type { Run } from '../run.ts';
import { quote } from '../values/format.ts';
import { type Json, toJson } from '../values/json.ts';
import type { Value } from '../values/value.ts';
import { anything, overload, type Overload, text } from './signature.ts';

const BYTES_PER_CALL = 4096;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

function toBase64(run: Run, value: string): Value {
  run.spendOnText(value.length);
  const bytes = new TextEncoder().encode(value);
  run.spend(20 + bytes.length / 3);
  let binary = '';
  for (let at = 0; at < bytes.length; at += BYTES_PER_CALL) {
    binary += String.fromCharCode(...bytes.subarray(at, at + BYTES_PER_CALL));
  }
  return btoa(binary);
}

function fromBase64(run: Run, value: string): Value {
  run.spend(20 + value.length / 4);
  const digits = value.replace(/={1,2}$/, '');
  if (/[^A-Za-z0-9+/]/.test(digits) || digits.length % 4 === 1) return run.warn(`${quote(value)} is not Base64.`);
  const binary = atob(digits);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes);
}

function fromJson(run: Run, value: string): Value {
  run.spend(10 + value.length);
  const parsed = parseJson(value);
  if (parsed === undefined) {
    run.spend(200);
    return run.warn(`${quote(value)} is not JSON.`);
  }
  for (const [token] of value.matchAll(STRING_OR_NUMBER)) {
    if (isTooLarge(token)) return run.warn(`${quote(token)} is too large to keep exactly. Write it as a string.`);
  }
  return parsed;
}

function isTooLarge(token: string): boolean {
  if (token.startsWith('"')) return false;
  return /^-?\d+$/.test(token) ? !Number.isSafeInteger(Number(token)) : !Number.isFinite(Number(token));
}

function parseJson(source: string): Json | undefined {
  try {
    const parsed: Json = JSON.parse(source);
    return parsed;
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

export const ENCODING_FUNCTIONS: Overload[] = [
  overload('to base64', [text('value')], toBase64),
  overload('from base64', [text('value')], fromBase64),
  overload('from json', [text('value')], fromJson),
  overload('to json', [anything('value')], (run, value) => {
    const json = JSON.stringify(toJson(value, run));
    run.spend(5 + json.length / 2);
    return json;
  }),
];
