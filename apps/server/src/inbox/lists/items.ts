import type { InboxItem, Person } from '@millrace/api';
import type { Process } from '@millrace/bpmn';
import type { FormRef } from '@millrace/engine';
import { answersOf, type Answer, type FormSchema } from '@millrace/forms';
import { Injectable } from '@nestjs/common';
import { Directory } from '../../accounts/directory.ts';
import { statement, type Sql } from '../../database/sql.ts';
import { Models } from '../../deployments/models.ts';
import { decode } from '../../storage/codec.ts';
import { splitKey } from '../../storage/keys.ts';
import { distinct, must } from '../../support/collections.ts';
import { TaskForms } from '../../tasks/task-forms.ts';
import { groupsIn } from '../audience.ts';
import { decodeLabel, type Label } from '../case-label.ts';
import { stepName } from '../step-names.ts';
import { endingOf, type EndedTask } from '../task-records.ts';
import { NORMAL_PRIORITY, type TaskLabel } from '../task-rows.ts';

interface ItemRow {
  key: string;
  element_id: string;
  workflow_type: string;
  definition_key: string;
  created_at: Date;
}

export interface TaskRow extends ItemRow {
  revision: number;
  priority: number;
  due_at: Date | null;
  follow_up_at: Date | null;
  assignee: string | null;
  delegated_by: string | null;
  candidates: string[];
  label: Buffer;
}

export interface IncidentRow extends ItemRow {
  workflow_id: string;
  owner: string;
  message: Buffer;
  label: Buffer | null;
}

const TASK = statement<TaskRow>('SELECT * FROM task WHERE partition = $1 AND key = $2');
const INCIDENT = statement<IncidentRow>(`
  SELECT item.*, i.workflow_id, i.workflow_type, i.definition_key, i.label FROM incident item, instance i
  WHERE item.partition = $1 AND item.key = $2 AND i.partition = $1 AND i.key = $3`);

/** The name is filled in by `withNames`. */
export const personOf = (username: string | null | undefined): Person | null =>
  username == null ? null : { username, name: username };

function itemOf(row: ItemRow, process: Process, workflowId: string, { title, columns }: Label): InboxItem {
  return {
    kind: 'task',
    key: row.key,
    name: stepName(process, row.element_id),
    elementId: row.element_id,
    workflowId,
    workflowType: row.workflow_type,
    processName: process.name ?? process.id,
    title: title ?? null,
    columns: columns ?? [],
    createdAt: row.created_at.toISOString(),
    priority: NORMAL_PRIORITY,
    dueAt: null,
    followUpAt: null,
    assignee: null,
    delegatedBy: null,
    groups: [],
    revision: 1,
    answers: [],
    message: null,
    ending: null,
  };
}

/** Turns rows into what the list shows, without loading their instances. */
@Injectable()
export class InboxItems {
  /** Finding them fills the form in once for each, which is too much to do for every row. */
  private readonly answers = new WeakMap<FormSchema, Answer[]>();

  constructor(
    private readonly models: Models,
    private readonly forms: TaskForms,
    private readonly directory: Directory,
  ) {}

  async ofTask(sql: Sql, row: TaskRow): Promise<InboxItem> {
    const process = await this.processOf(sql, row);
    const label = decode<TaskLabel>('value', row.label);
    return {
      ...itemOf(row, process, label.workflowId, label),
      priority: row.priority,
      dueAt: row.due_at?.toISOString() ?? null,
      followUpAt: row.follow_up_at?.toISOString() ?? null,
      assignee: personOf(row.assignee),
      delegatedBy: personOf(row.delegated_by),
      groups: groupsIn(row.candidates),
      revision: row.revision,
      answers: this.answersOf(await this.forms.blank(sql, process, row.element_id, label.form)),
    };
  }

  async ofEnded(sql: Sql, row: EndedTask): Promise<InboxItem> {
    const process = await this.processOf(sql, row);
    const ref = (row.form && decode<FormRef | null>('value', row.form)) ?? undefined;
    return {
      ...itemOf(row, process, row.workflow_id, decodeLabel(row.label)),
      groups: groupsIn(row.candidates),
      ending: endingOf(row, await this.forms.blank(sql, process, row.element_id, ref)),
    };
  }

  async ofIncident(sql: Sql, row: IncidentRow): Promise<InboxItem> {
    return {
      ...itemOf(row, await this.processOf(sql, row), row.workflow_id, decodeLabel(row.label)),
      kind: 'parked',
      groups: [row.owner],
      message: decode<string>('value', row.message),
    };
  }

  async taskByKey(sql: Sql, key: string): Promise<InboxItem> {
    const [row] = await sql.run(TASK, splitKey(key).partition, key);
    return this.ofTask(sql, must(row, `row of task ${key}`));
  }

  async incidentByKey(sql: Sql, key: string): Promise<InboxItem> {
    const { partition, instanceKey } = splitKey(key);
    const [row] = await sql.run(INCIDENT, partition, key, instanceKey);
    return this.ofIncident(sql, must(row, `row of incident ${key}`));
  }

  /** Looks up the names of people, in place. It takes a connection, so it must run outside any transaction. */
  async withNames(namespaceId: number, people: (Person | null)[]): Promise<void> {
    const named = people.filter((person) => person !== null);
    if (named.length === 0) return;
    const members = await this.directory.find(namespaceId, distinct(named.map(({ username }) => username)));
    for (const person of named) person.name = members.get(person.username)?.name ?? person.name;
  }

  private answersOf(form: FormSchema): Answer[] {
    const answers = this.answers.get(form) ?? answersOf(form);
    this.answers.set(form, answers);
    return answers;
  }

  private processOf(sql: Sql, row: ItemRow): Promise<Process> {
    return this.models.process(sql, { key: row.definition_key, processId: row.workflow_type });
  }
}
