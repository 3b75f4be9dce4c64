// What is in the inbox. It is the same in every run, so that each answer can be checked.

/** Those who sign in. The first shares half of all tasks; the second has a handful, hidden among them. */
export const PEOPLE = {
  approver: { roles: ['approver'], groups: ['north', 'south'] },
  auditor: { roles: ['approver'], groups: ['audit'] },
  operator: { roles: ['operator'], groups: [] },
};

export const RARE_WORD = 'Quillwort';
export const COMMON_WORD = 'Freight';

const LARGE_GROUPS = ['north', 'south', 'east', 'west'];
const TRADES = [COMMON_WORD, 'Packaging', 'Catering', 'Software', 'Cleaning', 'Printing', 'Security'];
/** Fewer than a page, so that no search can stop early. */
const IN_SMALL_GROUP = 20;
const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;

function invoiceOf(index, now) {
  // Multiplying by primes keeps the orders of age, priority and dates apart.
  const dueAt = now + (30 + ((index * 7919) % 60)) * DAY_MS + (index % 24) * HOUR_MS;
  return {
    number: `INV-${index}`,
    supplier: `${TRADES[index % TRADES.length]} supplier ${(index * 31) % 2000}`,
    amount: 10 + ((index * 104_729) % 500_000) / 100,
    group: LARGE_GROUPS[index % LARGE_GROUPS.length],
    assignee: index % 48 === 0 ? 'approver' : index % 5 === 0 ? `colleague-${index % 200}` : null,
    priority: (index * 37) % 101,
    dueAt: new Date(dueAt).toISOString(),
    followUpAt: new Date(dueAt - ((index * 13) % 20) * DAY_MS).toISOString(),
  };
}

/** The inputs of `size` instances that wait at their task, of some to complete, and of some that park. */
export function workloadOf(size, now) {
  const others = Math.ceil(size / 100);
  const all = Array.from({ length: size + 2 * others }, (_, index) => invoiceOf(index, now));
  const open = all.slice(0, size);
  for (let nth = 0; nth < IN_SMALL_GROUP; nth++) {
    const assignee = nth % 4 === 0 ? 'auditor' : null;
    Object.assign(open[Math.floor((nth * size) / IN_SMALL_GROUP)], { group: 'audit', assignee });
  }
  Object.assign(open.at(-1), { group: 'north', assignee: null, supplier: `${RARE_WORD} supplier` });
  return {
    open,
    done: all.slice(size, size + others).map((invoice) => ({ ...invoice, assignee: 'approver' })),
    parked: all.slice(size + others).map((invoice) => ({ ...invoice, amount: 0 })),
  };
}

/** The invoices that a search must choose from. */
export function selectedBy(workload, username, { view, text }) {
  const belongs = {
    mine: ({ assignee }) => assignee === username,
    groups: ({ assignee, group }) => assignee === null && PEOPLE[username].groups.includes(group),
  }[view];
  return (workload[view] ?? workload.open).filter(
    (invoice) => (belongs?.(invoice) ?? true) && invoice.supplier.includes(text ?? ''),
  );
}
