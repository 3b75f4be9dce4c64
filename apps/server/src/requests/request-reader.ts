import type { OwnRequest, Page, RequestDetail } from '@millrace/api';
import { canWithdraw, openWaits, type Status } from '@millrace/engine';
import type { JsonObject } from '@millrace/feel';
import { shownValues } from '@millrace/forms';
import { Injectable } from '@nestjs/common';
import { partitionOf, type Namespace } from '../access/namespace.ts';
import { Directory } from '../accounts/directory.ts';
import { Database } from '../database/database.ts';
import { runQuery } from '../database/query.ts';
import { statement, type Sql } from '../database/sql.ts';
import { Models } from '../deployments/models.ts';
import type { Call } from '../http/endpoint.ts';
import { DEFAULT_PAGE_SIZE, pageOf, readCursor } from '../http/paging.ts';
import { decodeLabel } from '../inbox/case-label.ts';
import { Places, type Place } from '../inbox/cases/places.ts';
import { stepName } from '../inbox/step-names.ts';
import { decodeEntry, type HistoryRow } from '../instances/history.ts';
import type { InstanceCopy } from '../instances/instance-copy.ts';
import { findRuns } from '../instances/runs.ts';
import { distinct, must } from '../support/collections.ts';
import { NO_FORM, RequestTypes } from './request-types.ts';

interface RequestRow {
  key: string;
  workflow_id: string;
  workflow_type: string;
  definition_key: string;
  status: Status;
  outcome: OwnRequest['outcome'];
  parked: boolean;
  started_at: Date;
  closed_at: Date | null;
  label: Buffer | null;
}

const COLUMNS =
  'key, workflow_id, workflow_type, definition_key, status, outcome, parked, started_at, closed_at, label';
const BY_KEY = statement<RequestRow>(`SELECT ${COLUMNS} FROM instance WHERE partition = $1 AND key = $2`);
const BEGINNING = statement<HistoryRow>(`
  SELECT last_event, 0 AS at, body FROM history WHERE partition = $1 AND instance_key = (
    SELECT key FROM instance WHERE partition = $1 AND namespace_id = $2 AND workflow_id = $3 AND run = $4
  ) ORDER BY last_event LIMIT 1`);

/** Of instances looked into, and of steps named. */
const MAX_WAITING = 20;

async function enteredAtStart(sql: Sql, { copy, identity }: Place): Promise<JsonObject> {
  const firstRun = identity.run - (identity.continues?.runs ?? 0);
  const [row] = await sql.run(BEGINNING, copy.partition, copy.namespaceId, copy.workflowId, firstRun);
  const [event] = row ? decodeEntry(row).events : [];
  return event?.type === 'InstanceStarted' ? event.variables : {};
}

/** A person's own requests. They get what they entered, the label and the result, and no other variable. */
@Injectable()
export class RequestReader {
  constructor(
    private readonly database: Database,
    private readonly places: Places,
    private readonly types: RequestTypes,
    private readonly models: Models,
    private readonly directory: Directory,
  ) {}

  search({ namespace, principal, body }: Call<'searchRequests'>): Promise<Page<OwnRequest>> {
    const { open, cursor, limit = DEFAULT_PAGE_SIZE } = body;
    const after = cursor == null ? undefined : readCursor(cursor);
    return this.database.snapshot(async (sql) => {
      const rows = await runQuery<RequestRow>(
        sql,
        (bind) => `
        SELECT ${COLUMNS} FROM instance
        WHERE started_by = ${bind(principal.id)} AND namespace_id = ${bind(namespace.id)} AND status <> 'continued'
          AND partition = ANY(${bind(namespace.partitions)})
          ${open === undefined ? '' : `AND (status = 'running') = ${bind(open)}`}
          ${after ? `AND (started_at, key) < (${bind(after.time)}, ${bind(after.key)})` : ''}
        ORDER BY started_at DESC, key DESC LIMIT ${bind(limit + 1)}`,
      );
      const page = pageOf(
        rows,
        limit,
        ({ started_at: time, key }) => ({ time, key }),
        (row) => row,
      );
      const items: OwnRequest[] = [];
      for (const row of page.items) items.push(await this.itemOf(sql, row));
      return { items, next: page.next };
    });
  }

  async get(call: Call<'getRequest'>): Promise<RequestDetail> {
    const { namespace } = call;
    const request = await this.database.snapshot(async (sql) =>
      this.read(sql, namespace, await this.places.ofKind(sql, call, 'request')),
    );
    const accounts = await this.directory.find(
      namespace.id,
      distinct(request.waitingFor.flatMap(({ people }) => people)),
    );
    for (const step of request.waitingFor)
      step.people = step.people.map((username) => accounts.get(username)?.name ?? username);
    return request;
  }

  private async read(sql: Sql, namespace: Namespace, place: Place): Promise<RequestDetail> {
    const { copy, process, identity } = place;
    const form = (await this.types.startForm(sql, namespace.id, identity.definition, process)) ?? NO_FORM;
    return {
      ...(await this.itemOf(sql, must((await sql.run(BY_KEY, copy.partition, copy.key))[0], 'row of a request'))),
      ...(await copy.read(sql, (state) => ({
        isWithdrawing: state.status === 'running' && state.ending?.status === 'canceled',
        canWithdraw: canWithdraw(state),
      }))),
      key: place.key,
      waitingFor: await this.waitingFor(sql, namespace, copy),
      form,
      variables: shownValues(form, await enteredAtStart(sql, place)),
    };
  }

  private async itemOf(sql: Sql, row: RequestRow): Promise<OwnRequest> {
    const process = await this.models.process(sql, { key: row.definition_key, processId: row.workflow_type });
    const { title = null, columns = [], result = null } = decodeLabel(row.label);
    return {
      key: row.key,
      workflowId: row.workflow_id,
      workflowType: row.workflow_type,
      processName: process.name ?? process.id,
      title,
      columns,
      status: row.status,
      outcome: row.outcome,
      parked: row.parked,
      result,
      startTime: row.started_at.toISOString(),
      closeTime: row.closed_at?.toISOString() ?? null,
    };
  }

  /** The open tasks of the request and of what it has called. */
  private async waitingFor(sql: Sql, namespace: Namespace, root: InstanceCopy): Promise<RequestDetail['waitingFor']> {
    const steps: RequestDetail['waitingFor'] = [];
    const copies = [root];
    for (const copy of copies) {
      const { definition, tasks, children } = await copy.read(sql, (state) => ({
        definition: state.identity.definition,
        tasks: openWaits(state, 'task'),
        children: openWaits(state, 'child'),
      }));
      const process = await this.models.process(sql, definition);
      for (const { elementId, assignee, candidateUsers = [], candidateGroups = [] } of tasks) {
        const whom =
          assignee === undefined
            ? { people: candidateUsers, groups: candidateGroups }
            : { people: [assignee], groups: [] };
        steps.push({ step: stepName(process, elementId), ...whom });
      }
      for (const { workflowId } of children.slice(0, MAX_WAITING - copies.length)) {
        const [run] = await findRuns(sql, partitionOf(namespace, workflowId), [
          { namespaceId: namespace.id, workflowId },
        ]);
        const child = run && (await this.places.instance(sql, run.key));
        if (child) copies.push(child);
      }
    }
    return steps.slice(0, MAX_WAITING);
  }
}
