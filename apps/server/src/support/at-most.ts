/** Waits for `work`, but no longer than `ms`. The work goes on, and must handle its own errors. */
export function atMost(ms: number, work: Promise<unknown>): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms);
    void work.then(() => resolve(clearTimeout(timer)));
  });
}
