import { describe, expect, it } from 'vitest';
import { differences, pathsIn, withoutPaths } from './edits.ts';

const invoice = { amount: 400, supplier: { name: 'Paper mill', iban: 'DE01' }, lines: [1, 2] };

describe('edits', () => {
  it('never hide a value that has changed since', () => {
    const edits = { amount: 350, supplier: { name: 'Mill', iban: 'DE02' }, note: 'Checked' };
    const after = { ...invoice, amount: 900, supplier: { name: 'Paper mill', iban: 'FR99' } };
    const changed = differences(invoice, after).map(({ path }) => path);
    expect(withoutPaths(edits, changed)).toEqual({ supplier: { name: 'Mill' }, note: 'Checked' });
  });

  it('can lose the answer and keep the rest', () => {
    expect(withoutPaths({ approved: true, note: 'Checked' }, pathsIn({ approved: false }))).toEqual({
      note: 'Checked',
    });
  });
});

describe('differences', () => {
  it('name the innermost value that changed', () => {
    const after = { ...invoice, supplier: { name: 'Paper mill', iban: 'FR99' }, lines: [1], urgent: true };
    expect(differences(invoice, after)).toEqual([
      { path: ['supplier', 'iban'], before: 'DE01', after: 'FR99' },
      { path: ['lines'], before: [1, 2], after: [1] },
      { path: ['urgent'], before: null, after: true },
    ]);
  });
});
