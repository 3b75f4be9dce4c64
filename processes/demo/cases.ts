import type { Variables } from '@millrace/sdk';
import { CLOSED_CARD_ORDER, OUTAGE_ORDER } from './workers.ts';

export type Persona = 'analyst' | 'approver-1' | 'approver-2' | 'operator';

/** A case, and how far it has come when the demo opens. */
export interface DemoCase {
  workflowType: 'expense-approval' | 'customer-refund';
  /** With none, it comes from a program. */
  by?: Persona;
  variables: Variables;
  comment?: string;
  claimedBy?: Persona;
  dueInHours?: number;
  decision?: { by: Persona; approved: boolean; reason?: string };
}

type Progress = Omit<DemoCase, 'workflowType' | 'variables'>;

const expense = (
  purpose: string,
  amount: number,
  category: string,
  from: Progress & { employee?: string },
): DemoCase => {
  const { employee, ...progress } = from;
  const variables = { purpose, amount, category, hasReceipt: true, ...(employee && { employee }) };
  return { workflowType: 'expense-approval', variables, ...progress };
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
    employee: 'e-17',
    claimedBy: 'approver-1',
    dueInHours: 30,
  }),
  expense('Label printer', 238.99, 'equipment', { employee: 'e-42', claimedBy: 'approver-1' }),
  expense('Flights to the payments conference', 2340, 'travel', { by: 'approver-1' }),
  expense('Lunch for the stocktaking team', 167.85, 'meals', { employee: 'e-23' }),
  expense('Forklift licence renewal', 395, 'training', { employee: 'e-08' }),
  expense('Second monitor for the home office', 219, 'equipment', { by: 'operator' }),
];
