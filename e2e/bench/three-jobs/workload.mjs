// Start, three tasks in a row that each return one small variable, end.

export const STEPS = [1, 2, 3];

/** About 200 bytes of JSON. */
export const inputOf = (ref) => ({
  ref,
  customer: { id: 'c-1029384756', name: 'Ada Lovelace', tier: 'gold' },
  items: [
    { sku: 'A-1001', qty: 2 },
    { sku: 'B-2002', qty: 1 },
  ],
  amount: 249.9,
  currency: 'EUR',
  note: 'leave at the door',
});

export const outputOf = (step) => ({ [`r${step}`]: true });

export function checkResult(ref, variables) {
  if (variables.ref === ref && variables.r1 && variables.r2 && variables.r3) return;
  throw new Error(`Instance ${ref} ended with the wrong variables: ${JSON.stringify(variables)}`);
}
