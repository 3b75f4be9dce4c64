import type { Json, TaskDetail, Variables } from '@millrace/api';
import { isObject } from '@millrace/forms';
import { pathsIn } from './edits.ts';

function without(container: Variables, key: string, prefix: string): Variables {
  if (!Array.isArray(container.components)) return container;
  const here = typeof container.path === 'string' && container.path ? `${prefix}${container.path}.` : prefix;
  const components = container.components
    .filter(isObject)
    .filter((field) => typeof field.key !== 'string' || here + field.key !== key)
    .map((field) => without(field, key, here));
  return { ...container, components };
}

/** The expressions and templates in a form. */
function formulasIn(value: Json): string[] {
  if (typeof value === 'string') return value.startsWith('=') || value.includes('{{') ? [value] : [];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(formulasIn) : [];
}

/** A form, and the answers that are buttons beside it. */
export type Asking = Pick<TaskDetail, 'form' | 'answers'>;

/**
 * Buttons take the place of a simple approval's field for the answer, so that the two cannot disagree. If the rest of
 * the form depends on that field, as a reason that only a refusal needs, it stays an ordinary form.
 */
export function askingOf({ form, answers }: Asking): Asking {
  const [path] = answers[0] ? pathsIn(answers[0].variables) : [];
  if (!path) return { form, answers: [] };
  const rest = without(form, path.join('.'), '');
  const isNeeded = formulasIn(rest).some((formula) => formula.includes(path.at(-1) ?? ''));
  return isNeeded ? { form, answers: [] } : { form: rest, answers };
}

export const hasFields = ({ components }: Variables): boolean => Array.isArray(components) && components.length > 0;

export const takesFiles = ({ type, components }: Variables): boolean =>
  type === 'filepicker' || (Array.isArray(components) && components.filter(isObject).some(takesFiles));
