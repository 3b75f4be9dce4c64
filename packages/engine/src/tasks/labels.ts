import type { Dynamic, LabelDefinition, UserTask } from '@millrace/bpmn';
import type { Json } from '@millrace/feel';
import { Evaluator } from '../run/expressions.ts';
import { abridge, Fault } from '../run/incidents.ts';
import type { Run } from '../run/run.ts';
import type { Activation } from '../state/activation.ts';
import { ROOT } from '../state/instance.ts';
import type { Label } from '../state/people.ts';
import { isSame } from './evidence.ts';

const MAX_LABEL_LENGTH = 200;
const MAX_RESULT_LENGTH = 1000;

/** A label only describes, so one that cannot be worked out is blank, and holds nothing up. */
function valueOf(evaluator: Evaluator, source: Dynamic | undefined, length = MAX_LABEL_LENGTH): Json {
  try {
    const value = source === undefined ? null : evaluator.value(source, 'a label');
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    return text.length > length ? abridge(text, length) : value;
  } catch (error) {
    if (error instanceof Fault) return null;
    throw error;
  }
}

function textOf(value: Json): string | undefined {
  if (value === null) return undefined;
  return (typeof value === 'string' ? value : JSON.stringify(value)).trim() || undefined;
}

/** Only a number has a currency, and only one that `Intl` takes. */
function columnFrom(
  evaluator: Evaluator,
  column: LabelDefinition['columns'][number],
): NonNullable<Label['columns']>[number] {
  const value = valueOf(evaluator, column.value);
  const code = typeof value === 'number' ? valueOf(evaluator, column.currency) : null;
  const isCode = typeof code === 'string' && /^[a-z]{3}$/i.test(code);
  return { name: column.name, value, ...(isCode && { currency: code.toUpperCase() }) };
}

/** What `definition` says goes on top of `base`: its title in place of that one, and its columns by their names. */
function labelFrom(run: Run, scope: Activation, definition: LabelDefinition | undefined, base: Label = {}): Label {
  const evaluator = new Evaluator(run, scope);
  const title = textOf(valueOf(evaluator, definition?.title)) ?? base.title;
  const own = definition?.columns.map((column) => columnFrom(evaluator, column)) ?? [];
  const columns = [...new Map([...(base.columns ?? []), ...own].map((column) => [column.name, column])).values()];
  return { ...(title !== undefined && { title }), ...(columns.length > 0 && { columns }) };
}

export const isSameLabel = (one: Label, other: Label): boolean =>
  one.title === other.title && isSame(one.columns, other.columns);

export const sourcesOf = (definition: LabelDefinition | undefined): (Dynamic | undefined)[] =>
  definition ? [definition.title, ...definition.columns.flatMap(({ value, currency }) => [value, currency])] : [];

/** Brings the instance's label up to date. */
export function labelCase(run: Run, result?: string): void {
  const definition = run.process.root.label;
  if (!definition && result === undefined) return;
  const label = labelFrom(run, run.activation(ROOT), definition);
  if (result === undefined && isSameLabel(label, run.state.case ?? {})) return;
  run.emit({ type: 'CaseLabeled', ...label, ...(result !== undefined && { result }) });
}

export const labelOfTask = (run: Run, step: Activation, node: UserTask): Label =>
  labelFrom(run, step, node.label, run.state.case);

function lastEndEvent({ events, process }: Run): string | undefined {
  const nodes = events.flatMap((event) =>
    event.type === 'ElementCompleted' ? (process.nodes.get(event.elementId) ?? []) : [],
  );
  return nodes.findLast(({ kind }) => kind === 'endEvent')?.name;
}

/** What a requester is told of an instance that has completed. */
export function resultOfRequest(run: Run): string | undefined {
  const { request } = run.process;
  if (!request) return undefined;
  const evaluator = new Evaluator(run, run.activation(ROOT));
  return textOf(valueOf(evaluator, request.result, MAX_RESULT_LENGTH)) ?? textOf(valueOf(evaluator, lastEndEvent(run)));
}
