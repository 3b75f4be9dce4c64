// Compares what Millrace says of an order with what the services say that they did.
import type { Effect as Entry, Incident, Notice, WorkflowSummary } from '@millrace/sdk';
import type { Effect } from '../../processes/order-fulfilment/fake-services.ts';

export interface Dossier {
  order: Pick<WorkflowSummary, 'status' | 'outcome' | 'parked'>;
  ledger: Pick<Entry, 'elementId' | 'operationKey' | 'state' | 'compensates' | 'receipt'>[];
  incidents: Pick<Incident, 'owner'>[];
  notices: Pick<Notice, 'effects'>[];
  books: Effect[];
}

const OWNERS = ['fulfilment', 'payments', 'logistics'];
const RECORDS: Record<string, Effect['what'][]> = {
  'reserve-stock': ['reserved'],
  'charge-card': ['charged'],
  'book-courier': ['booked'],
  'send-confirmation': ['confirmed'],
  'refund-card': ['refunded', 'voided'],
  'release-stock': ['released', 'voided'],
};
const RECEIPTS: Record<string, string> = { reserved: 'reservationId', charged: 'chargeId', booked: 'trackingId' };

export function endingOf({ order: { status, outcome, parked }, incidents }: Dossier) {
  if (status === 'completed' && outcome) return outcome;
  if (status === 'canceled') return 'canceled';
  const isOwned = incidents.length > 0 && incidents.every(({ owner }) => OWNERS.includes(owner));
  return status === 'running' && parked && isOwned ? 'parked' : 'adrift';
}

function isTrue({ operationKey, state, receipt }: Dossier['ledger'][number], dossier: Dossier): boolean {
  const { order, ledger, notices, books } = dossier;
  const record = books.find(({ key }) => key === operationKey);
  const isUndone = books.some(({ undoes }) => undoes === operationKey);
  switch (state) {
    case 'applied': {
      if (!record) return false;
      const field = RECEIPTS[record.what];
      const hasReceipt = !field || String(receipt?.[field]).endsWith(operationKey.slice(0, 10));
      const isUndoInDoubt = ledger.some((undo) => undo.compensates === operationKey && undo.state === 'unknown');
      return hasReceipt && (!isUndone || isUndoInDoubt);
    }
    case 'absent':
      return !record;
    case 'compensated':
      return isUndone;
    case 'unknown':
      return order.parked || notices.some(({ effects }) => effects.some((told) => told.operationKey === operationKey));
    default:
      // Nothing is in flight any more, and these services do nothing by halves.
      return false;
  }
}

export function discrepancies(dossier: Dossier): string[] {
  const { ledger, books } = dossier;
  const ending = endingOf(dossier);
  const done = books.filter(({ what }) => what !== 'voided').map(({ what }) => what);
  const standing = books.filter(({ key, undoes }) => !undoes && !books.some((undo) => undo.undoes === key));
  const isInLedger = ({ key, what }: Effect) =>
    ledger.some(({ operationKey, elementId }) => operationKey === key && RECORDS[elementId].includes(what));
  const rules = {
    'it has not ended, and has no owner': ending !== 'adrift',
    'something was done twice': new Set(done).size === done.length,
    'it was undone while its booking stands': !done.includes('booked') || books.every(({ undoes }) => !undoes),
    'it completed without every step': ending !== 'completed' || done.join() === 'reserved,charged,booked,confirmed',
    'it was undone, yet something stands': !['compensated', 'canceled'].includes(ending) || standing.length === 0,
  };
  return [
    ...Object.entries(rules).flatMap(([broken, holds]) => (holds ? [] : [broken])),
    ...ledger.filter((entry) => !isTrue(entry, dossier)).map(({ elementId, state }) => `${elementId} is not ${state}`),
    ...books.filter((record) => !isInLedger(record)).map(({ what }) => `"${what}" is not in the ledger`),
  ];
}
