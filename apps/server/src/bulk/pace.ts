/** An ordinary request waits behind one step of an operation at most, so this bounds what an operation costs others. */
export const LARGEST_STEP = 100;

/** Up to this rate, instances go one at a time. */
const SINGLY = 20;
const FEWEST_STEPS = 4;

/** How a rate is spent: in steps that are large enough to share a commit, and never more than `rate` in a second. */
export function paceOf(rate: number): { size: number; everyMs: number } {
  const steps = rate <= SINGLY ? rate : Math.max(FEWEST_STEPS, Math.ceil(rate / LARGEST_STEP));
  return { size: Math.floor(rate / steps), everyMs: 1000 / steps };
}
