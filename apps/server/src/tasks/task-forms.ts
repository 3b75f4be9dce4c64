import { taskOutline, type Process } from '@millrace/bpmn';
import {
  activationOf,
  evidenceOf,
  lineage,
  visibleVariables,
  type FormRef,
  type InstanceState,
  type TaskWait,
} from '@millrace/engine';
import type { JsonObject } from '@millrace/feel';
import { generateForm, isObject, shownValues, type FormSchema } from '@millrace/forms';
import { Injectable } from '@nestjs/common';
import type { Sql } from '../database/sql.ts';
import { Models } from '../deployments/models.ts';

/** What a form needs of an instance's state. */
export interface TaskData {
  definition: InstanceState['identity']['definition'];
  task: TaskWait;
  /** All that the task's expressions could read. Never send it to a person. */
  visible: JsonObject;
  /** By path. */
  evidence: JsonObject;
  isInLoop: boolean;
}

export interface TaskForm {
  schema: FormSchema;
  isGenerated: boolean;
  /** The only variables that anyone gets through this task. */
  shown: JsonObject;
}

export const taskDataOf = (state: InstanceState, task: TaskWait): TaskData => ({
  definition: state.identity.definition,
  task,
  visible: visibleVariables(state, task.activation),
  evidence: task.approval ? evidenceOf(state, task) : {},
  isInLoop: lineage(state, activationOf(state, task.activation)).some(({ role }) => role === 'loop'),
});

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

/** A program may have completed the task with more than its form shows. */
export const filledIn = (schema: FormSchema, shown: JsonObject, submitted: JsonObject = {}): JsonObject => ({
  ...shown,
  ...shownValues(schema, { ...shown, ...submitted }),
});

/** Finds the form of a task, or makes one. */
@Injectable()
export class TaskForms {
  /** By element. Every row of a list needs one. */
  private readonly blanks = new WeakMap<Process, Map<string, FormSchema>>();

  constructor(private readonly models: Models) {}

  async of(sql: Sql, { definition, task, visible }: TaskData): Promise<TaskForm> {
    const process = await this.models.process(sql, definition);
    const evidence = task.approval?.evidence ?? [];
    const drawn = await this.drawn(sql, process, task.elementId, task.form);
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

  /** The form as far as it is known without the instance. It is the same object each time, and must not be changed. */
  async blank(sql: Sql, process: Process, elementId: string, ref: FormRef | undefined): Promise<FormSchema> {
    const drawn = await this.drawn(sql, process, elementId, ref);
    if (drawn) return drawn;
    const known = this.blanks.get(process) ?? new Map<string, FormSchema>();
    const blank =
      known.get(elementId) ??
      generateForm({ variables: {}, readOnly: true, writes: taskOutline(process, elementId).writes });
    this.blanks.set(process, known.set(elementId, blank));
    return blank;
  }

  private async drawn(
    sql: Sql,
    process: Process,
    elementId: string,
    ref: FormRef | undefined,
  ): Promise<FormSchema | undefined> {
    if (ref) return this.models.form(sql, ref);
    const node = process.nodes.get(elementId);
    return node?.kind === 'userTask' ? node.embeddedForm : undefined;
  }
}
