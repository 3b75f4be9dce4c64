import type { JobHandlers } from '@millrace/sdk';

/** What the handlers call. A job may run more than once, so each call gets a key that is the same every time. */
export interface ExpenseServices {
  pay(employee: string, amount: number, idempotencyKey: string): Promise<{ paymentId: string }>;
  notify(recipient: string, text: string, idempotencyKey: string): Promise<void>;
}

type Claim = { employee: string; amount: number; policy: { reviewers: string }; reason: string };

export function expenseHandlers(services: ExpenseServices): JobHandlers<Claim> {
  return {
    'pay-claim': ({ variables: { employee, amount }, operationKey }) => services.pay(employee, amount, operationKey),

    'remind-reviewers': ({ variables: { employee, amount, policy }, operationKey }) =>
      services.notify(policy.reviewers, `A claim of ${amount} by ${employee} is waiting for you.`, operationKey),

    'explain-refusal': ({ variables: { employee, amount, reason }, operationKey }) =>
      services.notify(employee, `Your claim of ${amount} was not paid. ${reason}`, operationKey),
  };
}
