import { readClass, readEscape } from './classes.ts';
import { type Anchor, Cursor, MAX_PATTERN_NESTING, type Pattern, PatternError } from './pattern.ts';

export interface ParsedPattern {
  pattern: Pattern;
  groupCount: number;
  groupNames: ReadonlyMap<string, number>;
  ignoreCase: boolean;
}

const ESCAPED_ANCHORS = new Map<string | undefined, Anchor>([
  ['b', 'boundary'],
  ['B', 'nonBoundary'],
  ['A', 'start'],
  ['z', 'end'],
  ['Z', 'end'],
]);

/** XPath's syntax, which DMN asks for, with the additions of Java's that Camunda's users rely on. */
export function parsePattern(source: string, givenFlags: string): ParsedPattern {
  if (!/^[smixq]*$/.test(givenFlags)) throw new PatternError('the only flags are s, m, i, x and q');
  if (givenFlags.includes('q')) {
    const pattern: Pattern = { kind: 'sequence', parts: Array.from(source, literal) };
    return { pattern, groupCount: 0, groupNames: new Map(), ignoreCase: givenFlags.includes('i') };
  }
  const [inline = '', inlineFlags = ''] = /^\(\?([smixu]+)\)/.exec(source) ?? [];
  const flags = givenFlags + inlineFlags;
  const body = source.slice(inline.length);
  return new PatternParser(new Cursor(flags.includes('x') ? withoutSpaces(body) : body), new Set(flags)).parse();
}

function withoutSpaces(source: string): string {
  let [kept, openClasses, escaped] = ['', 0, false];
  for (const character of source) {
    if (openClasses === 0 && ' \t\n\r'.includes(character)) continue;
    if (!escaped && character === '[') openClasses++;
    if (!escaped && character === ']' && openClasses > 0) openClasses--;
    escaped = !escaped && character === '\\';
    kept += character;
  }
  return kept;
}

function literal(character: string): Pattern {
  return { kind: 'character', codePoint: character.codePointAt(0) ?? 0 };
}

class PatternParser {
  private groupCount = 0;
  private depth = 0;
  private readonly closedGroups = new Set<number>();
  private readonly groupNames = new Map<string, number>();

  constructor(
    private readonly cursor: Cursor,
    private readonly flags: ReadonlySet<string>,
  ) {}

  parse(): ParsedPattern {
    const pattern = this.choice();
    if (this.cursor.peek() !== undefined) throw new PatternError('a ) closes nothing');
    return { pattern, groupCount: this.groupCount, groupNames: this.groupNames, ignoreCase: this.flags.has('i') };
  }

  private choice(): Pattern {
    if (++this.depth > MAX_PATTERN_NESTING) throw new PatternError('it nests too deeply');
    const parts = [this.sequence()];
    while (this.cursor.accept('|')) parts.push(this.sequence());
    this.depth--;
    return { kind: 'choice', parts };
  }

  private sequence(): Pattern {
    const parts: Pattern[] = [];
    while (!'|)'.includes(this.cursor.peek() ?? '|')) parts.push(this.quantified(this.atom()));
    return { kind: 'sequence', parts };
  }

  private quantified(body: Pattern): Pattern {
    const bounds = this.bounds();
    if (!bounds) return body;
    const lazy = this.cursor.accept('?');
    const repeat: Pattern = { kind: 'repeat', body, min: bounds[0], max: bounds[1], lazy };
    const possessive = !lazy && this.cursor.accept('+');
    return possessive ? { kind: 'look', body: repeat, direction: 'atomic', negated: false } : repeat;
  }

  private bounds(): [min: number, max: number] | undefined {
    if (this.cursor.accept('*')) return [0, Infinity];
    if (this.cursor.accept('+')) return [1, Infinity];
    if (this.cursor.accept('?')) return [0, 1];
    if (!this.cursor.accept('{')) return undefined;
    const [, min, comma, max] = /^(\d{1,9})(,?)(\d{0,9})$/.exec(this.cursor.until('}')) ?? [];
    const upper = comma === '' ? Number(min) : max === '' ? Infinity : Number(max);
    if (!(Number(min) <= upper)) throw new PatternError('a count must be written {2}, {2,} or {2,5}');
    return [Number(min), upper];
  }

  private atom(): Pattern {
    const character = this.cursor.next();
    if ('*+?{'.includes(character)) throw new PatternError(`${character} has nothing to repeat; write \\${character}`);
    if (character === '(') return this.group();
    if (character === '\\') return this.escape();
    if (character === '[') return { kind: 'class', source: readClass(this.cursor) };
    if (character === '.') return { kind: 'class', source: this.flags.has('s') ? '[\\s\\S]' : '[^\\n\\r]' };
    if (character === '^') return { kind: 'anchor', anchor: this.flags.has('m') ? 'lineStart' : 'start' };
    if (character === '$') return { kind: 'anchor', anchor: this.flags.has('m') ? 'lineEnd' : 'end' };
    return literal(character);
  }

  private group(): Pattern {
    const { cursor } = this;
    if (cursor.accept('?:')) return this.groupBody();
    for (const [opener, direction] of LOOKS) {
      if (cursor.accept(opener))
        return { kind: 'look', body: this.groupBody(), direction, negated: opener.endsWith('!') };
    }
    const index = ++this.groupCount;
    if (cursor.accept('?<')) this.groupNames.set(cursor.until('>'), index);
    const body = this.groupBody();
    this.closedGroups.add(index);
    return { kind: 'group', index, body };
  }

  private groupBody(): Pattern {
    const body = this.choice();
    if (!this.cursor.accept(')')) throw new PatternError('a ( is never closed');
    return body;
  }

  private escape(): Pattern {
    const { cursor } = this;
    const anchor = ESCAPED_ANCHORS.get(cursor.peek());
    if (anchor) {
      cursor.next();
      return { kind: 'anchor', anchor };
    }
    if (cursor.accept('Q')) return { kind: 'sequence', parts: Array.from(cursor.until('\\E'), literal) };
    if (cursor.accept('k<')) return this.backReference(this.groupNames.get(cursor.until('>')) ?? 0);
    if (/\d/.test(cursor.peek() ?? '')) {
      let index = Number(cursor.next());
      while (/\d/.test(cursor.peek() ?? '') && index * 10 + Number(cursor.peek()) <= this.groupCount) {
        index = index * 10 + Number(cursor.next());
      }
      return this.backReference(index);
    }
    const escaped = readEscape(cursor);
    return typeof escaped === 'string' ? { kind: 'class', source: escaped } : { kind: 'character', codePoint: escaped };
  }

  private backReference(index: number): Pattern {
    if (!this.closedGroups.has(index)) throw new PatternError('a back-reference names no group that ends before it');
    return { kind: 'backReference', index };
  }
}

const LOOKS = [
  ['?=', 'ahead'],
  ['?!', 'ahead'],
  ['?<=', 'behind'],
  ['?<!', 'behind'],
  ['?>', 'atomic'],
] as const;
