import type { MigrationCheck } from '@millrace/api';
import { expect, it } from 'vitest';
import { sumUp } from './findings.ts';
import { changesIn, readMapping, withEntry, writeMapping } from './mapping.ts';
import { chooseVersions } from './versions.ts';

it('keeps the edits of a mapping in the address, whatever the ids are', () => {
  const edits = withEntry(withEntry({ check: 'review' }, '__proto__', 'a.b-c'), 'gone', null);

  expect(writeMapping(edits)).toBe('check=review __proto__=a.b-c gone=');
  expect(Object.entries(readMapping(writeMapping(edits)))).toEqual(Object.entries(edits));
  expect(writeMapping(withEntry({ check: 'review' }, 'check', undefined))).toBeUndefined();
  expect(readMapping('nonsense =')).toEqual({});
});

it('lists what does not keep its id, and flows only if they were edited', () => {
  const mapping = { same: 'same', constructor: 'renamed', gone: null, flow1: null, flow2: 'flow3' };

  expect(changesIn({ mapping, added: [] }, { flow2: 'flow3' }, (id) => id.startsWith('flow'))).toEqual([
    { old: 'constructor', other: 'renamed', isEdited: false },
    { old: 'gone', other: null, isEdited: false },
    { old: 'flow2', other: 'flow3', isEdited: true },
  ]);
});

it('counts an instance once at each element, and puts those that cannot move first', () => {
  const base = { executionId: '1', fromVersion: 1, version: 2, active: ['pay'], notes: [] };
  const obstacles = ['One', 'Two'].map((message) => ({ code: 'OTHER_KIND', elementId: 'pay', message }));
  const checks: MigrationCheck[] = [
    { ...base, workflowId: 'a', canMigrate: true, obstacles: [] },
    { ...base, workflowId: 'b', canMigrate: false, obstacles },
    { ...base, workflowId: 'c', canMigrate: false, obstacles: obstacles.slice(1) },
  ];

  expect(sumUp(checks)).toMatchObject({
    checked: 3,
    movable: 1,
    checks: [{ workflowId: 'b' }, { workflowId: 'c' }, { workflowId: 'a' }],
    active: new Map([['pay', 3]]),
    stopped: new Map([['pay', 2]]),
    obstacles: [
      { message: 'Two', count: 2 },
      { message: 'One', count: 1 },
    ],
  });
});

it.each([
  [{}, { from: 1, to: 3 }],
  [{ from: '2' }, { from: 2, to: 3 }],
  [{ from: '3' }, { from: 3, to: 2 }],
  [{ to: '1' }, { from: 3, to: 1 }],
  [
    { from: '-1', to: 'x' },
    { from: 1, to: 3 },
  ],
])('completes the versions %j', (given, chosen) => {
  const versions = [3, 2, 1].map((version) => ({ version, running: version % 2 }));

  expect(chooseVersions({ latestVersion: 3, versions }, given)).toEqual(chosen);
});
