import type { Json } from '@millrace/feel';
import { decodedText, type Range, type Text } from './text.ts';

export type JsonPath = (string | number)[];

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{},:]/g;

/** What is between the quotes of each string value in valid JSON, by its path. */
function stringsIn(json: string): Map<string, Range> {
  const strings = new Map<string, Range>();
  const path: JsonPath = [];
  let previous = '';
  for (const { 0: token, index } of json.matchAll(TOKEN)) {
    const last = path.at(-1);
    if (token === '{' || token === '[') path.push(token === '{' ? '' : 0);
    else if (token === '}' || token === ']') path.pop();
    else if (token === ',' && typeof last === 'number') path[path.length - 1] = last + 1;
    else if (token.startsWith('"')) {
      if (typeof last === 'string' && previous !== ':') path[path.length - 1] = JSON.parse(token) as string;
      else strings.set(JSON.stringify(path), { from: index + 1, to: index + token.length - 1 });
    }
    previous = token;
  }
  return strings;
}

/** JSON whose strings know their places. The constructor throws `SyntaxError`. */
export class JsonFile {
  readonly root: Json;
  private strings: Map<string, Range> | undefined;

  constructor(private readonly source: Text) {
    this.root = JSON.parse(source.value) as Json;
  }

  /** `value` is the string at `path`. */
  string(path: JsonPath, value: string): Text {
    return decodedText(this.source, value, () => {
      this.strings ??= stringsIn(this.source.value);
      const { from = 0, to = 0 } = this.strings.get(JSON.stringify(path)) ?? {};
      const units = this.source.value.slice(from, to).matchAll(/\\u.{4}|\\.|[^]/g);
      return [...units].map(({ 0: raw, index }) => ({ from: from + index, to: from + index + raw.length }));
    });
  }
}
