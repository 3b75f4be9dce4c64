import type { Json, TaskDetail, Variables } from '@millrace/api';
import { isObject } from '@millrace/forms';
import { pathsIn } from './edits.ts';

/** The container without the fields that have this key, which are added to `taken`. */
function without(container: Variables, key: string, prefix: string, taken: Variables[]): Variables {
  if (!Array.isArray(container.components)) return container;
  const here = typeof container.path === 'string' && container.path ? `${prefix}${container.path}.` : prefix;
  const components: Variables[] = [];
  for (const field of container.components.filter(isObject)) {
    if (typeof field.key === 'string' && here + field.key === key) taken.push(field);
    else components.push(without(field, key, here, taken));
  }
  return { ...container, components };
}

/** The expressions and templates in a form. */
function formulasIn(value: Json): string[] {
  if (typeof value === 'string') return value.startsWith('=') || value.includes('{{') ? [value] : [];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(formulasIn) : [];
}

/** A form, and the answers that are buttons beside it. */
export interface Asking extends Pick<TaskDetail, 'form' | 'answers'> {
  /** What the buttons answer: the label and the description of the field that they replace. */
  question?: string;
}

/**
 * Buttons take the place of a simple approval's field for the answer, so that the two cannot disagree. If the rest of
 * the form depends on that field, as a reason that only a refusal needs, it stays an ordinary form. So it does if the
 * question is a template, which only the form can fill in.
 */
export function askingOf({ form, answers }: Asking): Asking {
  const [path] = answers[0] ? pathsIn(answers[0].variables) : [];
  if (!path) return { form, answers: [] };
  const taken: Variables[] = [];
  const rest = without(form, path.join('.'), '', taken);
  const words = [taken[0]?.label, taken[0]?.description].filter((text) => typeof text === 'string');
  const isNeeded = formulasIn(rest).some((formula) => formula.includes(path.at(-1) ?? ''));
  if (isNeeded || formulasIn(words).length > 0) return { form, answers: [] };
  return { form: rest, answers, question: words.join('\n').trim() || undefined };
}
