import type { Json, JsonObject } from '@millrace/feel';
import { isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import type { Alias, Document, Node } from 'yaml';
import { ScenarioError } from './scenario.ts';

const MAX_DEPTH = 100;
/** Aliases of aliases multiply, so what they expand to is counted, not the file's size. */
const MAX_VALUES = 1_000_000;

interface Source {
  lines: LineCounter;
  anchored: Map<Alias, Node | undefined>;
  valuesRead: number;
}

export const quote = (text: string): string => JSON.stringify(text.length > 80 ? `${text.slice(0, 80)}…` : text);

function resolveAliases(document: Document): Source['anchored'] {
  const anchors = new Map<string, Node>();
  const anchored: Source['anchored'] = new Map();
  visit(document, {
    Node(_key, node): void {
      if (isAlias(node)) anchored.set(node, anchors.get(node.source));
      else if (node.anchor) anchors.set(node.anchor, node);
    },
  });
  return anchored;
}

/** What pasting from a web page or a chat leaves behind, and the parser's own words would not reveal. */
function hintFor(line: string): string {
  if (line.startsWith('```')) return ' Remove the lines with ``` around it.';
  return /[^\S \t]/.test(line) ? ' This line has a no-break space: type a plain one in its place.' : '';
}

/** Reads YAML 1.2's core types only, so a date stays text and `no` is a word. Throws `ScenarioError`. */
export function parseYaml(text: string): YamlValue {
  const lines = new LineCounter();
  const options = { schema: 'core', resolveKnownTags: false, merge: false, uniqueKeys: false, prettyErrors: false };
  try {
    const document = parseDocument(text, { ...options, lineCounter: lines, logLevel: 'error' });
    const [fault] = [...document.errors, ...document.warnings];
    if (!fault) {
      const source = { lines, anchored: resolveAliases(document), valuesRead: 0 };
      return new YamlValue(source, document.contents, 'The file', 1);
    }
    const cause = fault.code === 'MULTIPLE_DOCS' ? 'It holds several documents, but may hold only one' : fault.message;
    const { line } = lines.linePos(fault.pos[0]);
    throw new ScenarioError(`The file is not valid YAML. ${cause}.${hintFor(text.split('\n')[line - 1] ?? '')}`, line);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new ScenarioError(`The file nests more than ${MAX_DEPTH} levels deep. Flatten it.`);
  }
}

/** A place in a YAML file. Each method reads it as one type, or throws a `ScenarioError` with its line. */
export class YamlValue {
  readonly line: number;
  private readonly source: Source;
  private readonly node: unknown;
  private readonly label: string;

  constructor(source: Source, node: unknown, label: string, line: number) {
    this.source = source;
    this.label = label;
    this.line = line;
    this.node = isAlias(node) ? source.anchored.get(node) : node;
    if (isAlias(node) && !this.node) this.fail(`refers to *${node.source}, but no anchor before it has that name.`);
    if (++source.valuesRead > MAX_VALUES) {
      throw new ScenarioError(`The file's aliases expand to more than ${MAX_VALUES} values. Use fewer.`, line);
    }
  }

  get isEmpty(): boolean {
    return !isNode(this.node) || (isScalar(this.node) && this.node.value === null);
  }

  fail(complaint: string): never {
    throw new ScenarioError(`${this.label} ${complaint}`, this.line);
  }

  /** A number or a truth value is taken as it is written, so `007` stays `007`. */
  text(): string {
    if (!isScalar(this.node) || this.isEmpty) this.fail('must be text.');
    return typeof this.node.value === 'string' ? this.node.value : (this.node.source ?? '');
  }

  name(): string {
    return this.text() || this.fail('must not be empty.');
  }

  count(least: number): number {
    const value = isScalar(this.node) ? this.node.value : undefined;
    if (typeof value === 'number' && Number.isSafeInteger(value) && value >= least) return value;
    return this.fail(`must be a whole number, ${least} or more.`);
  }

  list(): YamlValue[] {
    if (!isSeq(this.node)) this.fail('must be a list, such as [first, second].');
    return this.node.items.map((item) => this.child(item, 'An item of the list', item));
  }

  /** Each value has the line of its key. */
  entries(): Map<string, YamlValue> {
    if (!isMap(this.node)) this.fail('must be a map of keys and values, such as { key: value }.');
    const entries = new Map<string, YamlValue>();
    for (const { key, value } of this.node.items) {
      const place = this.child(key, 'A key', key);
      const name = (isScalar(key) ? key.source : undefined) || place.text();
      // YAML reads `{ total:40 }` as the key "total:40" with no value.
      if (value === null && name.includes(':')) place.fail(`needs a plain space after its colon: ${quote(name)}.`);
      if (entries.has(name)) place.fail(`is there twice: ${quote(name)}. Keep one.`);
      entries.set(name, this.child(value, quote(name), key));
    }
    return entries;
  }

  /** A map that may have only these keys. One that is left blank has none. */
  fields<Key extends string>(...keys: Key[]): Fields<Key> {
    const entries = this.isEmpty ? new Map<string, YamlValue>() : this.entries();
    for (const [name, value] of entries) {
      if (!keys.some((key) => key === name)) value.fail(`is not a known key here. Use ${keys.join(', ')}.`);
    }
    return {
      optional: (key) => entries.get(key),
      required: (key) => entries.get(key) ?? this.fail(`needs the key "${key}".`),
    };
  }

  object(depth = 0): JsonObject {
    return Object.fromEntries([...this.entries()].map(([name, value]) => [name, value.json(depth + 1)]));
  }

  json(depth: number): Json {
    if (!isScalar(this.node) && !this.isEmpty) {
      if (depth >= MAX_DEPTH) this.fail(`nests more than ${MAX_DEPTH} levels deep, or holds itself. Flatten it.`);
      return isSeq(this.node) ? this.list().map((item) => item.json(depth + 1)) : this.object(depth);
    }
    const value = isScalar(this.node) ? this.node.value : null;
    if (typeof value !== 'number') return typeof value === 'string' || typeof value === 'boolean' ? value : null;
    const isInteger = /^([-+]?\d+|0[xo].+)$/.test(this.text());
    if (isInteger ? Number.isSafeInteger(value) : Number.isFinite(value)) return value + 0;
    return this.fail('is a number that cannot be kept exactly. Put it in quotes, as text.');
  }

  private child(node: unknown, label: string, at: unknown): YamlValue {
    const offset = isNode(at) ? at.range?.[0] : undefined;
    const line = offset === undefined ? this.line : this.source.lines.linePos(offset).line;
    return new YamlValue(this.source, node, label, line);
  }
}

export interface Fields<Key extends string> {
  optional(key: Key): YamlValue | undefined;
  required(key: Key): YamlValue;
}
