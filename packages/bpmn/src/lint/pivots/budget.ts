const STEPS_PER_FILE = 500_000;

/** Each pivot takes a walk through its process, so a huge file with a great many is checked only in part. */
export class Budget {
  #left = STEPS_PER_FILE;

  get isSpent(): boolean {
    return this.#left <= 0;
  }

  spend(steps: number): void {
    this.#left -= steps;
  }
}
