import type { TaskDetail } from '@millrace/api';
import { expect, it } from 'vitest';
import { factsOf } from './facts.ts';

const named = (values: object) => Object.entries(values).map(([name, value]) => ({ name, value }));

it('leaves out evidence only if the title or a column shows the same thing', () => {
  const columns = named({ Order: 'O-1', 'Amount (€)': 40, Tax: 8 });
  const evidence = named({ purpose: 'Lunch', orderId: 'O-1', amount: 400, discount: 8 });
  expect(factsOf({ title: 'Lunch', columns, approval: { evidence } } as TaskDetail)).toEqual([
    ...columns,
    ...named({ Amount: 400, Discount: 8 }),
  ]);
});
