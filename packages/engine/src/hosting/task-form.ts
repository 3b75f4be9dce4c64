import { taskOutline, type Process } from '@millrace/bpmn';
import type { JsonObject } from '@millrace/feel';
import { generateForm, isObject, shownValues, type FormSchema } from '@millrace/forms';
import type { TaskWait } from '../state/waits.ts';

export interface TaskForm {
  schema: FormSchema;
  isGenerated: boolean;
  /** The only variables that anyone gets through this task. */
  shown: JsonObject;
}

/** A copy of `into` that also has what `from` has at the path. */
function withPath(into: JsonObject, from: JsonObject, path: string): JsonObject {
  if (Object.hasOwn(from, path)) return { ...into, [path]: from[path] ?? null };
  const [name = '', ...rest] = path.split('.');
  const [known, inner] = [into[name], Object.hasOwn(from, name) ? from[name] : undefined];
  return isObject(inner) ? { ...into, [name]: withPath(isObject(known) ? known : {}, inner, rest.join('.')) } : into;
}

function withoutPath(values: JsonObject, path: string): JsonObject {
  const [name = '', ...rest] = path.split('.');
  const { [name]: inner, ...others } = values;
  if (rest.length === 0) return others;
  return isObject(inner) ? { ...values, [name]: withoutPath(inner, rest.join('.')) } : values;
}

const withPaths = (into: JsonObject, from: JsonObject, paths: string[]): JsonObject =>
  paths.reduce((values, path) => withPath(values, from, path), into);

/** What a person gets for a task: the form that was `drawn` for it, or else one that is generated. */
export function taskFormOf(
  process: Process,
  task: TaskWait,
  visible: JsonObject,
  drawn: FormSchema | undefined,
): TaskForm {
  const evidence = task.approval?.evidence ?? [];
  if (drawn)
    return { schema: drawn, isGenerated: false, shown: withPaths(shownValues(drawn, visible), visible, evidence) };

  // A task that names its inputs or its evidence has said what it is about.
  const { reads, writes } = taskOutline(process, task.elementId);
  const named = [...evidence, ...reads];
  // What it asks for starts empty, so that a second approver does not find the first one's answer ticked.
  const given = named.length > 0 ? withPaths({}, visible, named) : visible;
  const shown = writes.reduce((values, { name }) => withoutPath(values, name), given);
  // Whoever decides on something should not be able to change it in passing.
  const readOnly = task.approval !== undefined || writes.length > 0;
  return { schema: generateForm({ variables: shown, readOnly, writes }), isGenerated: true, shown };
}
