import type { Run } from '../run.ts';
import { quote } from '../values/format.ts';
import { type Json, toJson } from '../values/json.ts';
import type { Value } from '../values/value.ts';
import { anything, overload, type Overload, text } from './signature.ts';

const BYTES_PER_CALL = 4096;

function toBase64(run: Run, value: string): Value {
  run.spend(20 + value.length / 4);
  const bytes = new TextEncoder().encode(value);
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
  run.spend(10 + value.length / 2);
  const parsed = parseJson(value);
  if (parsed !== undefined) return parsed;
  run.spend(200);
  return run.warn(`${quote(value)} is not JSON, or holds a number that is too large.`);
}

function parseJson(source: string): Json | undefined {
  try {
    const parsed: Json = JSON.parse(source);
    return isFiniteThroughout(parsed) ? parsed : undefined;
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

function isFiniteThroughout(root: Json): boolean {
  const pending = [root];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    if (typeof next === 'number' && !Number.isFinite(next)) return false;
    if (typeof next === 'object' && next !== null) for (const part of Object.values(next)) pending.push(part);
  }
  return true;
}

export const ENCODING_FUNCTIONS: Overload[] = [
  overload('to base64', [text('value')], toBase64),
  overload('from base64', [text('value')], fromBase64),
  overload('from json', [text('value')], fromJson),
  overload('to json', [anything('value')], (run, value) => {
    const json = JSON.stringify(toJson(value, run));
    run.spendOnText(json.length + 80);
    return json;
  }),
];
