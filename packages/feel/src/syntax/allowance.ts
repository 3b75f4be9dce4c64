/** It is no `FeelSyntaxError`, which callers keep as the verdict on one text. */
class AllowanceSpent extends Error {}

let charactersLeft = Infinity;

export function spendOnParsing(characters: number): void {
  charactersLeft -= characters;
  if (charactersLeft < 0) throw new AllowanceSpent('There is too much FEEL to read.');
}

/** Bounds how much FEEL some files may hold together: parsing it takes far more time and memory than its text. */
export class ParsingAllowance {
  private left: number;

  constructor(characters: number) {
    this.left = characters;
  }

  /** Gives nothing if `read`, which must be synchronous, parses more than is left. */
  spendOn<Result>(read: () => Result): Result | undefined {
    const outer = charactersLeft;
    charactersLeft = this.left;
    try {
      const result = read();
      return charactersLeft < 0 ? undefined : result;
    } catch (error) {
      if (error instanceof AllowanceSpent) return undefined;
      throw error;
    } finally {
      this.left = Math.max(0, charactersLeft);
      charactersLeft = outer;
    }
  }
}
