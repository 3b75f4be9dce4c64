import { expect, it } from 'vitest';
import { discrepancies } from './audit.ts';

const charge = (state) => ({ elementId: 'charge-card', operationKey: 'c', state, receipt: { chargeId: 'charge-c' } });
const charged = { what: 'charged', key: 'c' };
const refunded = { what: 'refunded', key: 'r', undoes: 'c' };
const ended = (outcome) => ({ status: 'completed', outcome, parked: false });
const PARKED = { order: { status: 'running', parked: true }, incidents: [{ owner: 'payments' }] };

it.each([
  ['charge-card is not applied', { ledger: [charge('applied')] }],
  ['charge-card is not applied', { ledger: [charge('applied')], books: [charged, refunded] }],
  ['charge-card is not applied', { ledger: [{ ...charge('applied'), receipt: null }], books: [charged] }],
  ['charge-card is not absent', { ledger: [charge('absent')], books: [charged] }],
  ['charge-card is not compensated', { ledger: [charge('compensated')], books: [charged] }],
  ['charge-card is not unknown', { ledger: [charge('unknown')], order: ended('compensated') }],
  ['charge-card is not submitted', { ledger: [charge('submitted')] }],
  ['"charged" is not in the ledger', { books: [charged] }],
  ['something was done twice', { books: [charged, { ...charged, key: 'd' }] }],
  ['it was undone while its booking stands', { books: [charged, { what: 'booked', key: 'b' }, refunded] }],
  ['it completed without every step', { books: [charged], order: ended('completed') }],
  ['it was undone, yet something stands', { books: [charged], order: ended('compensated') }],
  ['it has not ended, and has no owner', { incidents: [] }],
])('the audit finds that %s (%#)', (finding, dossier) => {
  expect(discrepancies({ ...PARKED, ledger: [], notices: [], books: [], ...dossier })).toContain(finding);
});
