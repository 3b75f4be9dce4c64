/** The same seed gives the same throws, so a failure can be replayed. */
export class Dice {
  private state: number;

  constructor(seed: number) {
    this.state = seed;
  }

  /** A whole number from 0 up to, and not including, `bound`. Each is a hash of a counter. */
  below(bound: number): number {
    let bits = (this.state = (this.state + 0x9e_37_79_b9) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x85_eb_ca_6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2_b2_ae_35);
    return ((bits ^ (bits >>> 16)) >>> 0) % bound;
  }

  oneIn(count: number): boolean {
    return this.below(count) === 0;
  }

  pick<Item>(items: readonly Item[]): Item {
    if (items.length === 0) throw new Error('There is nothing to pick from.');
    return items[this.below(items.length)] as Item;
  }

  /** Between `least` and `most` results of `make`. */
  several<Item>(least: number, most: number, make: () => Item): Item[] {
    return Array.from({ length: least + this.below(most - least + 1) }, make);
  }
}
