const DELAY_MS = 200;

type Debounced = ((...values: unknown[]) => void) & { flush(): void; cancel(): void };

/** Takes the place of an editor's own debouncing, which offers no way to hand over everything that is being typed. */
export class HeldBack {
  private readonly waiting = new Set<Debounced>();

  debounce = (run: (...values: unknown[]) => void): Debounced => {
    let [timer, latest]: [ReturnType<typeof setTimeout> | undefined, unknown[]] = [undefined, []];
    const cancel = (): void => {
      clearTimeout(timer);
      this.waiting.delete(debounced);
    };
    const flush = (): void => {
      if (!this.waiting.has(debounced)) return;
      cancel();
      run(...latest);
    };
    const call = (...values: unknown[]): void => {
      clearTimeout(timer);
      [timer, latest] = [setTimeout(flush, DELAY_MS), values];
      this.waiting.add(debounced);
    };
    const debounced: Debounced = Object.assign(call, { flush, cancel });
    return debounced;
  };

  flush(): void {
    for (const each of this.waiting) each.flush();
  }

  cancel(): void {
    for (const each of this.waiting) each.cancel();
  }
}
