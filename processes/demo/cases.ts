import type { Variables } from '@millrace/sdk';
import { CLOSED_CARD_ORDER, OUTAGE_ORDER } from './workers.ts';

export type Persona = 'analyst' | 'approver-1' | 'approver-2' | 'operator';

/** A case, and how far it has come when the demo opens. */
export interface DemoCase {
  workflowType: 'expense-approval' | 'customer-refund';
  by: Persona;
  variables: Variables;
  receipt?: { name: string; text: string };
  comment?: string;
  claimedBy?: Persona;
  dueInHours?: number;
  decision?: { by: Persona; approved: boolean; reason?: string };
}

type Progress = Omit<DemoCase, 'workflowType' | 'variables' | 'receipt'>;

const expense = (purpose: string, amount: number, category: string, progress: Progress): DemoCase => {
  const receipt = { name: 'receipt.txt', text: `Demo receipt\n\n${purpose}\nTotal: EUR ${amount.toFixed(2)}\n` };
  const variables = { purpose, amount, category, hasReceipt: true, receipts: [receipt.name] };
  return { workflowType: 'expense-approval', variables, receipt, ...progress };
};

const refund = (complaint: string, amount: number, orderId: string, progress: Progress): DemoCase => ({
  workflowType: 'customer-refund',
  variables: { complaint, amount, orderId },
  ...progress,
});

const APPROVED = { by: 'approver-2', approved: true } as const;

export const CASES: DemoCase[] = [
  refund('Charged twice for one order', 249, OUTAGE_ORDER, { by: 'analyst', decision: APPROVED }),
  refund('Desk lamp arrived broken', 64.95, CLOSED_CARD_ORDER, { by: 'analyst', decision: APPROVED }),
  refund('Standing desk never arrived', 780, 'order-0987', { by: 'operator', claimedBy: 'approver-2' }),
  refund('Returned unopened within 30 days', 119.99, 'order-0991', { by: 'analyst' }),
  expense('Train to the supplier audit in Lyon', 186.45, 'travel', {
    by: 'analyst',
    decision: { by: 'approver-1', approved: true },
  }),
  expense('Noise-cancelling headphones', 329, 'equipment', {
    by: 'analyst',
    decision: { by: 'approver-1', approved: false, reason: 'Please order these through IT.' },
  }),
  expense('Three nights in Hamburg', 612.45, 'travel', {
    by: 'analyst',
    comment: 'The usual hotel was full because of the trade fair, so this one cost a little more.',
    claimedBy: 'approver-1',
    dueInHours: 5,
  }),
  expense('Dinner with auditors', 284.75, 'entertainment', {
    by: 'approver-2',
    claimedBy: 'approver-1',
    dueInHours: -20,
  }),
  expense('PostgreSQL course', 1450, 'training', { by: 'operator', claimedBy: 'approver-1' }),
  expense('Taxis during the rail strike', 143.25, 'travel', {
    by: 'operator',
    claimedBy: 'approver-1',
    dueInHours: 30,
  }),
  expense('Label printer', 238.99, 'equipment', { by: 'approver-2', claimedBy: 'approver-1' }),
  expense('Flights to the payments conference', 2340, 'travel', { by: 'approver-1' }),
  expense('Lunch for the stocktaking team', 167.85, 'meals', { by: 'analyst' }),
  expense('Forklift licence renewal', 395, 'training', { by: 'operator' }),
  expense('Second monitor for the home office', 219, 'equipment', { by: 'operator' }),
];
