import type { ProcessReleases } from '@millrace/api';
import { expect, it } from 'vitest';
import { affectedBy, sharesUnder } from './shares.ts';

const signature = { by: 'operator', reason: 'why', at: '2030-01-01T00:00:00.000Z' };

const withSuspended = (...versions: (number | null)[]): ProcessReleases => ({
  processId: 'order',
  name: null,
  latestVersion: 3,
  release: null,
  startsStopped: null,
  suspensions: versions.map((version) => ({ version, ...signature })),
  heldStarts: 0,
  versions: [3, 2, 1].map((version) => ({
    version,
    versionTag: null,
    deployedBy: 'analyst',
    deployedAt: signature.at,
    running: 10 ** version,
    parked: 0,
    percent: version === 3 ? 100 : 0,
  })),
});

it('previews the shares of a release, in which a suspended canary has none', () => {
  const choice = { version: 1, canary: { version: 2, percent: 10 } };
  expect(sharesUnder(withSuspended(), choice)).toEqual([
    { version: 3, before: 100, after: 0 },
    { version: 2, before: 0, after: 10 },
    { version: 1, before: 0, after: 90 },
  ]);
  expect(sharesUnder(withSuspended(2), choice).map(({ after }) => after)).toEqual([0, 0, 100]);
  expect(sharesUnder(withSuspended(), { version: 'latest' })).toEqual([{ version: 3, before: 100, after: 100 }]);
});

it('counts no instance that another suspension holds anyway', () => {
  expect(affectedBy(withSuspended(), null)).toBe(1110);
  expect(affectedBy(withSuspended(2), null)).toBe(1010);
  expect(affectedBy(withSuspended(2), 2)).toBe(100);
  expect(affectedBy(withSuspended(2, null), 2)).toBe(0);
});
