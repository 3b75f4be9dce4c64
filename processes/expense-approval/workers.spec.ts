import { engineWith } from '@millrace/testing/node';
import { expect, it, vi } from 'vitest';
import { expenseHandlers } from './workers.ts';

async function submit(claim) {
  const services = { pay: vi.fn(async () => ({ paymentId: 'p-1' })), notify: vi.fn(async () => {}) };
  const engine = await engineWith(
    ['expense-approval.bpmn', 'expense-policy.dmn', 'expense-claim.form', 'expense-review.form'].map(
      (file) => new URL(file, import.meta.url),
    ),
  );
  await engine.work(expenseHandlers(services));
  const instance = await engine.start('expense-approval', {
    employee: 'e-17',
    category: 'travel',
    hasReceipt: true,
    ...claim,
  });
  return { engine, services, instance };
}

it('pays an approved claim, and records the rule that sent it to a manager', async () => {
  const { services, instance } = await submit({ amount: 400 });
  await instance.complete('review-claim', { approved: true });

  instance.expect({ status: 'completed', variables: { paymentId: 'p-1' } });
  expect(services.pay).toHaveBeenCalledExactlyOnceWith('e-17', 400, expect.any(String));
  expect(JSON.stringify(instance.history.find(({ type }) => type === 'DecisionEvaluated'))).toContain('"ordinary"');
});

it('reminds the reviewers twice, and then tells the employee', async () => {
  const { engine, services } = await submit({ amount: 2500 });
  await engine.advance('P7D');

  expect(services.notify.mock.calls.map(([recipient, text]) => `${recipient}: ${text}`)).toEqual([
    'finance: A claim of 2500 by e-17 is waiting for you.',
    'finance: A claim of 2500 by e-17 is waiting for you.',
    'e-17: Your claim of 2500 was not paid. Nobody reviewed the claim within seven days.',
  ]);
});
