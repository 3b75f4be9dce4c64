import type { Json, JsonObject } from '@millrace/feel';
import { isObject } from '../json.ts';
import { type Evaluator, isExpression } from './evaluator.ts';

export type TemplatePart =
  | { kind: 'text'; text: string }
  /** `to` is where the source ends in the template. */
  | { kind: 'insert'; source: string; to: number }
  | { kind: 'if' | 'loop'; source: string; to: number; parts: TemplatePart[]; endsLine: boolean };

const MAX_NESTING = 20;
const FAILED = '⚠';

export function isTemplate(value: unknown): value is string {
  if (typeof value !== 'string') return false;
  return isExpression(value) || (value.includes('{{') && value.includes('}}', value.indexOf('{{')));
}

/** form-js's templates: `=expression`, or text with `{{expression}}`, `{{#if …}}…{{/if}}` and `{{#loop …}}…{{/loop}}`. */
export function parseTemplate(template: string): TemplatePart[] {
  if (isExpression(template)) return [{ kind: 'insert', source: template.slice(1), to: template.length }];
  const top: TemplatePart[] = [];
  const open: Extract<TemplatePart, { kind: 'if' | 'loop' }>[] = [];
  let position = 0;
  while (position < template.length) {
    const block = open.at(-1);
    const parts = block?.parts ?? top;
    const start = template.indexOf('{{', position);
    const end = start < 0 ? -1 : template.indexOf('}}', start + 2);
    parts.push({ kind: 'text', text: template.slice(position, end < 0 ? undefined : start) });
    if (end < 0) break;
    const tag = template.slice(start + 2, end);
    position = end + 2;
    const endsLine = template[position] === '\n';
    const kind = /^#if\b/.test(tag) ? 'if' : /^#loop\b/.test(tag) ? 'loop' : undefined;
    if (kind && open.length < MAX_NESTING) {
      const inner: (typeof open)[number] = {
        kind,
        source: tag.slice(kind.length + 1),
        to: end,
        parts: [],
        endsLine: false,
      };
      parts.push(inner);
      open.push(inner);
      if (endsLine) position++;
    } else if (block && tag === `/${block.kind}`) {
      block.endsLine = endsLine;
      open.pop();
      if (endsLine) position++;
    } else if (tag.trim() !== '') parts.push({ kind: 'insert', source: tag.replace(/^=/, ''), to: end });
  }
  return top;
}

export interface TemplateTag {
  kind: 'insert' | 'if' | 'loop';
  from: number;
  to: number;
  /** How many loops are around it. */
  loops: number;
}

/** Where a template has FEEL. */
export function tagsIn(template: string): TemplateTag[] {
  const among = (parts: TemplatePart[], loops: number): TemplateTag[] =>
    parts.flatMap((part) => {
      if (part.kind === 'text') return [];
      const tag = { kind: part.kind, from: part.to - part.source.length, to: part.to, loops };
      return part.kind === 'insert' ? [tag] : [tag, ...among(part.parts, loops + Number(part.kind === 'loop'))];
    });
  return among(parseTemplate(template), 0);
}

/** A loop's body sees only its item. All else is under `parent`. */
function contextOf(item: Json, parent: JsonObject | null): JsonObject {
  return { this: item, parent, ...(isObject(item) ? item : {}), _this_: item, _parent_: parent };
}

/** Every inserted value goes through `escape`; the template's own text does not. */
export function renderTemplate(
  template: string,
  values: JsonObject,
  evaluator: Evaluator,
  escape: (text: string) => string,
): string {
  const renderAll = (parts: TemplatePart[], context: JsonObject): string =>
    parts.map((part) => render(part, context)).join('');

  const render = (part: TemplatePart, context: JsonObject): string => {
    evaluator.spend(1);
    if (part.kind === 'text') return part.text;
    if (part.source.trim() === '') return '';
    const value = evaluator.run(part.kind === 'insert' ? `string(${part.source}\n)` : part.source, context);
    if (value === undefined) return FAILED;
    if (part.kind === 'insert') return typeof value === 'string' ? escape(value) : '';
    if (part.kind === 'if' && !value) return '';
    const items = Array.isArray(value) ? value : value === null ? [] : [value];
    const contexts = part.kind === 'if' ? [context] : items.map((item) => contextOf(item, context));
    const text = contexts.map((inner) => renderAll(part.parts, inner)).join('');
    return part.endsLine && !text.endsWith('\n') ? `${text}\n` : text;
  };

  return renderAll(parseTemplate(template), contextOf(values, null));
}
