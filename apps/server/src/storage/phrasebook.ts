// Shortens JSON by writing a byte or two for each known phrase. A history row has a few hundred bytes, which is too little
// for a general compressor to earn its set-up. JSON as `JSON.stringify` writes it has no byte below 0x20, so those are free.
import { COMMON, COMMONEST } from './phrases.ts';

const ESCAPE = 0x1f;
const FIRST_LITERAL = 0x20;
const ASCII = 128;
const PHRASES = [...COMMONEST, ...COMMON].map((phrase) => Buffer.from(phrase));
const LONGEST = Math.max(...PHRASES.map(({ length }) => length));

// A trie, whose root is node 0. It must fit the processor's cache, so only a node that branches has a row of children.
const MOST_NODES = 1 + PHRASES.reduce((sum, { length }) => sum + length, 0);
/** The byte that leads from a node to the one after it. */
const onward = new Uint8Array(MOST_NODES);
/** Row 0 is for the nodes that have no other children. */
const rowOf = new Uint16Array(MOST_NODES);
const rows = new Uint16Array((1 + PHRASES.length) * ASCII);
/** The place of the phrase that ends at a node, or -1. */
const endings = new Int16Array(MOST_NODES).fill(-1);

/** 0 if there is none. */
function childOf(node: number, byte: number): number {
  if (byte === onward[node]) return node + 1;
  return byte < ASCII ? (rows[(rowOf[node] ?? 0) * ASCII + byte] ?? 0) : 0;
}

let [lastNode, lastRow] = [0, 0];
for (const [place, phrase] of PHRASES.entries()) {
  let node = 0;
  for (const byte of phrase) {
    if (childOf(node, byte) === 0) {
      if (node === lastNode++) onward[node] = byte;
      else rows[(rowOf[node] ||= ++lastRow) * ASCII + byte] = lastNode;
    }
    node = childOf(node, byte);
  }
  endings[node] = place;
}

/** Shortens `bytes` from `start` to `end` in place, since no phrase is shorter than its code. Gives the new end. */
export function shorten(bytes: Buffer, start: number, end: number): number {
  let written = start;
  for (let read = start; read < end;) {
    let place = -1;
    let after = read + 1;
    for (let at = read, node = 0; at < end;) {
      node = childOf(node, bytes[at++] ?? ASCII);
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
