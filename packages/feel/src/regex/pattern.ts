export type Anchor = 'start' | 'end' | 'lineStart' | 'lineEnd' | 'boundary' | 'nonBoundary';

export type Pattern =
  | { kind: 'character'; codePoint: number }
  /** `source` is a class of JavaScript's `v` mode, which is only ever tried on one character. */
  | { kind: 'class'; source: string }
  | { kind: 'anchor'; anchor: Anchor }
  | { kind: 'sequence' | 'choice'; parts: Pattern[] }
  | { kind: 'group'; index: number; body: Pattern }
  | { kind: 'repeat'; body: Pattern; min: number; max: number; lazy: boolean }
  | { kind: 'backReference'; index: number }
  | { kind: 'look'; body: Pattern; direction: 'ahead' | 'behind' | 'atomic'; negated: boolean };

/** The pattern or its flags are not valid. The message completes "The pattern is not valid: …". */
export class PatternError extends Error {}

export const MAX_PATTERN_NESTING = 50;

export class Cursor {
  private readonly characters: string[];
  position = 0;

  constructor(source: string) {
    this.characters = Array.from(source);
  }

  peek(ahead: number = 0): string | undefined {
    return this.characters[this.position + ahead];
  }

  next(): string {
    const character = this.characters[this.position++];
    if (character === undefined) throw new PatternError('it ends too early');
    return character;
  }

  accept(text: string): boolean {
    for (let index = 0; index < text.length; index++) if (this.peek(index) !== text[index]) return false;
    this.position += text.length;
    return true;
  }

  /** What stands before the next `closer`, which is skipped too. */
  until(closer: string): string {
    let text = '';
    while (!this.accept(closer)) text += this.next();
    return text;
  }
}
