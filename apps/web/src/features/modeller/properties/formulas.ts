/** Carries a value over when a field changes between plain text and a formula. */
import { splitList } from '@millrace/bpmn';
import type { Field } from './settings/items.ts';

const PATH = /^[\p{L}_][\p{L}\p{N}_]*(?:\.[\p{L}_][\p{L}\p{N}_]*)*$/u;

/** The engine also takes `${…}` for a formula, in order to refuse it. */
export const isFormula = (value: string): boolean => /^\s*(?:=|[$#]\{)/.test(value);

export const sourceOf = (formula: string): string => formula.replace(/^\s*=/, '');

export function toFormula({ control, fallback }: Field, text: string): string {
  if (text === '' || /^-?\d+$/.test(text)) return `=${text}`;
  if (control.kind === 'names' || control.kind === 'picks') {
    return `=[${splitList(text)
      .map((name) => JSON.stringify(name))
      .join(', ')}]`;
  }
  // Where a formula is the rule, a name was meant as a variable.
  return `=${fallback === '=' && PATH.test(text) ? text : JSON.stringify(text)}`;
}

export function toText({ control }: Field, formula: string): string {
  const source = sourceOf(formula).trim();
  if (/^"[^"\\]*"$/.test(source)) return source.slice(1, -1);
  if (control.kind === 'names' || control.kind === 'picks') {
    return /^\[(?:\s*"[^"\\]*"\s*,?)*\]$/.test(source) ? splitList(source.replace(/["[\]]/g, '')).join(', ') : '';
  }
  const fits = control.kind === 'text' || (control.kind === 'count' && /^\d+$/.test(source));
  return fits && !isFormula(source) ? source : '';
}
