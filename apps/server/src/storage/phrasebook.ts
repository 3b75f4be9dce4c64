// Shortens JSON by writing a byte or two for each known phrase. A history row has a few hundred bytes, which is too little
// for a general compressor to earn its set-up. JSON as `JSON.stringify` writes it has no byte below 0x20, so those are free.
import { COMMON, COMMONEST } from './phrases.ts';

const ESCAPE = 0x1f;
const FIRST_LITERAL = 0x20;
const ASCII = 128;
const PHRASES = [...COMMONEST, ...COMMON].map((phrase) => Buffer.from(phrase));
const LONGEST = Math.max(...PHRASES.map(({ length }) => length));

/** A trie. Node 0 is its root; `children[node * ASCII + byte]` is 0 where there is none. */
const children = new Uint16Array((1 + PHRASES.reduce((sum, { length }) => sum + length, 0)) * ASCII);
/** For each node, the place of the phrase that ends there, or -1. */
const endings = new Int16Array(children.length / ASCII).fill(-1);

let nodes = 1;
for (const [place, phrase] of PHRASES.entries()) {
  let node = 0;
  for (const byte of phrase) node = children[node * ASCII + byte] ||= nodes++;
  endings[node] = place;
}

/** Shortens `bytes` from `start` to `end` in place, since no phrase is shorter than its code. Gives the new end. */
export function shorten(bytes: Buffer, start: number, end: number): number {
  let written = start;
  for (let read = start; read < end;) {
    let place = -1;
    let after = read + 1;
    for (let at = read, node = 0; at < end;) {
      const byte = bytes[at++] ?? ASCII;
      node = byte < ASCII ? (children[node * ASCII + byte] ?? 0) : 0;
      if (node === 0) break;
      const ending = endings[node] ?? -1;
      if (ending < 0) continue;
      place = ending;
      after = at;
    }
    if (place < 0) bytes[written++] = bytes[read] ?? 0;
    else if (place < COMMONEST.length) bytes[written++] = place;
    else {
      bytes[written++] = ESCAPE;
      bytes[written++] = place - COMMONEST.length;
    }
    read = after;
  }
  return written;
}

const SCRATCH = Buffer.allocUnsafeSlow(64 * 1024);

export function spellOut(bytes: Buffer, start: number): string {
  let text = SCRATCH;
  let written = 0;
  for (let read = start; read < bytes.length;) {
    if (written + LONGEST > text.length) text = Buffer.concat([text], text.length * 2);
    const byte = bytes[read++] ?? 0;
    if (byte >= FIRST_LITERAL) {
      text[written++] = byte;
      continue;
    }
    const phrase = PHRASES[byte === ESCAPE ? COMMONEST.length + (bytes[read++] ?? Infinity) : byte];
    if (!phrase) throw new Error('Stored data is damaged: it refers to a phrase that does not exist');
    for (let at = 0; at < phrase.length; at++) text[written++] = phrase[at] ?? 0;
  }
  return text.toString('utf8', 0, written);
}
