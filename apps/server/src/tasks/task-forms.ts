import { taskOutline, type Process } from '@millrace/bpmn';
import { activationOf, evidenceOf, lineage, taskFormOf, visibleVariables } from '@millrace/engine';
import type { FormRef, InstanceState, TaskForm, TaskWait } from '@millrace/engine';
import type { JsonObject } from '@millrace/feel';
import { generateForm, shownValues, type FormSchema } from '@millrace/forms';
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

export const taskDataOf = (state: InstanceState, task: TaskWait): TaskData => ({
  definition: state.identity.definition,
  task,
  visible: visibleVariables(state, task.activation),
  evidence: task.approval ? evidenceOf(state, task) : {},
  isInLoop: lineage(state, activationOf(state, task.activation)).some(({ role }) => role === 'loop'),
});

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
    return taskFormOf(process, task, visible, await this.drawn(sql, process, task.elementId, task.form));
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
