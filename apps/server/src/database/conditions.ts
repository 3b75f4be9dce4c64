import { statement, type Statement } from './sql.ts';

type Opening = readonly Statement<never>[];

const ONLY_CONDITIONS = 'SELECT WHERE ';

/** What every transaction checks as it opens. Each is SQL that raises an error unless it holds. */
export class Conditions {
  private readonly all: string[] = [];
  private readonly made = new Map<Opening, Opening>();

  add(condition: string): void {
    this.all.push(condition);
    this.made.clear();
  }

  /** Where the last statement makes the settings, they go into it, and so cost no statement of their own. */
  within(opening: Opening): Opening {
    if (this.all.length === 0) return opening;
    let made = this.made.get(opening);
    if (!made) {
      const [last, text] = [opening.at(-1)?.text ?? '', this.all.join(' AND ')];
      made = last.startsWith(ONLY_CONDITIONS)
        ? opening.with(-1, statement(`${last} AND ${text}`))
        : [...opening, statement(ONLY_CONDITIONS + text)];
      this.made.set(opening, made);
    }
    return made;
  }
}
