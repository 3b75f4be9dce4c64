import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { checkExport, readExport, writeExport, type Progress } from './export-file.ts';
import { FrameWriter } from './frames.ts';
import type { Manifest, Row } from './manifest.ts';
import { spooled } from './spool.ts';

const ROWS: Record<string, Row[][]> = {
  instance: [[['1', 'a "b"\n\\ 💶']], [['2', null]], [['3', '']]],
  empty: [],
  job: [[['4'], ['5']]],
};

const MANIFEST: Manifest = {
  exportedAt: '2030-01-01T00:00:00.000Z',
  migrations: ['InitialSchema1798156800000'],
  tables: [
    { name: 'instance', columns: ['key', 'words'], rows: 3 },
    { name: 'empty', columns: ['key'], rows: 0 },
    { name: 'job', columns: ['key'], rows: 2 },
  ],
  sequences: [],
};

const framesOf = (manifest = MANIFEST): Promise<Buffer[]> =>
  Readable.from(writeExport(manifest, ({ name }) => ROWS[name])).toArray();
const frames = await framesOf();
const whole = Buffer.concat(frames);
const check = (...chunks: Uint8Array[]) => checkExport(Readable.from(chunks));

const rowsIn = (chunks: Uint8Array[], onProgress?: (progress: Progress) => void) =>
  readExport(Readable.from(chunks), onProgress, async ({ portions }) => {
    const found: Record<string, Row[][]> = { empty: [] };
    for await (const { table, rows } of portions) (found[table.name] ??= []).push(await rows());
    return found;
  });

it('gives back what was written, however its bytes arrive, and tells how far it is', async () => {
  const seen: Progress[] = [];
  expect(await rowsIn([whole], (progress) => seen.push(progress))).toEqual(ROWS);
  expect(await rowsIn([...whole].map((byte) => Buffer.of(byte)))).toEqual(ROWS);
  expect(seen.map(({ rows, totalRows }) => `${rows}/${totalRows}`)).toEqual(['1/5', '2/5', '3/5', '5/5']);
  expect(await check(whole)).toEqual({ exportedAt: MANIFEST.exportedAt, instances: 3, rows: 5 });
});

it('refuses a file that is cut off anywhere', async () => {
  await expect(check()).rejects.toThrow('is empty');
  for (let length = 1; length < whole.length; length++) {
    await expect(check(whole.subarray(0, length))).rejects.toThrow(`incomplete: it ends after ${length} bytes`);
  }
});

it('refuses a file with any one byte changed', async () => {
  for (let at = 0; at < whole.length; at++) {
    const changed = Buffer.from(whole);
    changed[at] ^= 1 << (at % 8);
    await expect(check(changed)).rejects.toThrow(at > whole.indexOf('\n') ? 'is damaged' : /not a Millrace|newer/);
  }
});

it.each([
  ['lost', frames.toSpliced(2, 1)],
  ['repeated', frames.with(2, frames[1])],
  ['swapped', frames.with(1, frames[2]).with(2, frames[1])],
  ['added at the end', [...frames, frames[1]]],
])('refuses a file with a frame %s', async (_, changed) => {
  await expect(check(...changed)).rejects.toThrow('is damaged');
});

it.each([
  ['a newer format', Buffer.from('Millrace export 2\n…'), 'newer version of Millrace made this export (format 2)'],
  ['changed line ends', Buffer.from(whole.toString('latin1').replaceAll('\n', '\r\n'), 'latin1'), 'converted as text'],
  ['UTF-16', Buffer.from(`\uFEFF${whole.toString('latin1')}`, 'utf16le'), 'converted as text'],
  ['an archive', gzipSync(whole), 'unpack it first'],
  ['a dump of PostgreSQL', Buffer.from('--\n-- PostgreSQL database dump\n'), 'not a Millrace export'],
])('names the cause for %s', async (_, bytes, words) => {
  await expect(check(bytes)).rejects.toThrow(words);
});

it('refuses an export with a migration that it does not know', async () => {
  const newer = await framesOf({ ...MANIFEST, migrations: [...MANIFEST.migrations, 'Later1900000000000'] });
  await expect(check(...newer)).rejects.toThrow(/newer version.*Later1900000000000.*Upgrade/);
});

it.each([[[['1']]], [[[1, 2]]], [[]], ['rows']])('refuses the rows %j under a sound checksum', async (rows) => {
  const writer = new FrameWriter();
  const chunks = [writer.firstLine, await writer.frame(0, MANIFEST), await writer.frame(1, rows)];
  await expect(rowsIn(chunks)).rejects.toThrow('is damaged');
});

it('does not end a file whose table gave fewer rows than were counted', async () => {
  const tables = [{ name: 'job', columns: ['key'], rows: 3 }];
  await expect(framesOf({ ...MANIFEST, tables })).rejects.toThrow('gave 2 of 3 rows');
});

describe('a spool', () => {
  it('runs its source to the end while its reader stands still', async () => {
    let isDone = false;
    const source = async function* () {
      yield* frames;
      isDone = true;
    };
    const spool = spooled(source());

    const { value: first } = await spool.next();
    await expect.poll(() => isDone).toBe(true);

    expect(Buffer.concat([first, await buffer(spool)])).toEqual(whole);
  });

  it('passes on a failure of its source', async () => {
    const source = async function* () {
      yield whole;
      throw new Error('The database has gone');
    };
    await expect(buffer(spooled(source()))).rejects.toThrow('has gone');
  });

  it('stops its source when its reader leaves', async () => {
    let isStopped = false;
    const endless = async function* () {
      try {
        for (;;) yield whole;
      } finally {
        isStopped = true;
      }
    };
    for await (const _ of spooled(endless())) break;
    expect(isStopped).toBe(true);
  });
});
