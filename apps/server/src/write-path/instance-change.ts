import type { Accepted, Event, FollowUp, Identity, Wait } from '@millrace/engine';
import { auditRow, type Audited, type AuditRow } from '../audit/record.ts';
import type { Entry } from '../figures/measures.ts';
import { decodeEntry, type HistoryRow } from '../instances/history.ts';
import type { InstanceCopy } from '../instances/instance-copy.ts';
import { LoggedRows } from '../instances/logged-rows.ts';
import { waitKey } from '../storage/keys.ts';
import { must } from '../support/collections.ts';

type NewHistoryRow = HistoryRow & { answer_id: string | null };

const KIND_BY_PREFIX: [RegExp, Wait['kind']][] = [
  [/^Job/, 'job'],
  [/^Task/, 'task'],
  [/^Timer/, 'timer'],
  [/^Incident/, 'incident'],
  [/^(?:Subscription|Message|Signal)/, 'subscription'],
  [/^Child/, 'child'],
  [/^Condition/, 'condition'],
  [/^(?:Callers|Question)/, 'question'],
];

const kindOf = ({ type }: Event): Wait['kind'] | undefined => KIND_BY_PREFIX.find(([prefix]) => prefix.test(type))?.[1];

/** What a batch has done to one instance. */
export class InstanceChange {
  readonly history: NewHistoryRow[] = [];
  readonly commands: Pick<Accepted, 'at' | 'events'>[] = [];
  readonly logged = new LoggedRows();
  readonly followUps: FollowUp[] = [];
  readonly audit: AuditRow[] = [];
  /** The serials of the waits whose rows must be written or deleted. An event is named after the kind of its wait. */
  readonly touched = new Map<number, Wait['kind']>();
  readonly createdJobs = new Set<number>();
  /** The jobs whose attempts have ended, and whether that was by a time-out rather than an answer. */
  readonly endedLeases = new Map<string, boolean>();
  /** The names of the search attributes whose rows must be written or deleted. */
  readonly attributes = new Set<string>();
  /** What its events add to the tallies. */
  readonly counted: Entry[] = [];
  readonly before: { version: number; historyBytes: number };

  constructor(
    readonly copy: InstanceCopy,
    /** What it added to the tallies as it was before. */
    readonly formerStanding: Entry[],
  ) {
    this.before = { version: copy.version, historyBytes: copy.historyBytes };
  }

  addAudit(at: number, audited: Audited, reason: string | undefined): void {
    const { namespaceId, workflowId: id, key: executionId } = this.copy;
    this.audit.push(auditRow(namespaceId, at, { ...audited, subject: { kind: 'workflow', id, executionId }, reason }));
  }

  /** The rows that a reset has copied. They have been counted, mailed and followed up for the old run. */
  inherit(rows: HistoryRow[]): void {
    let identity: Identity | undefined;
    for (const row of rows) {
      const { at, events } = decodeEntry(row);
      for (const event of events) {
        if (event.type === 'InstanceStarted') identity = event.identity;
        else if (event.type === 'InstanceMigrated' && identity) identity = { ...identity, definition: event.to };
      }
      this.history.push({ last_event: row.last_event, at, body: row.body, answer_id: null });
      this.logged.add(this.copy, must(identity, 'InstanceStarted event'), events, at);
    }
  }

  add({ at, events, followUps, state }: Accepted, row: NewHistoryRow): void {
    this.history.push(row);
    this.commands.push({ at, events });
    this.logged.add(this.copy, state.identity, events, at);
    for (const followUp of followUps) this.followUps.push(followUp);
    for (const event of events) {
      if (event.type === 'SearchAttributesSet')
        for (const name of Object.keys(event.attributes)) this.attributes.add(name);
      if (event.type === 'InstanceMigrated' || event.type === 'InstanceReset')
        for (const { serial, kind } of Object.values(state.waits)) this.touched.set(serial, kind);
      if (!('serial' in event) || event.serial === undefined) continue;
      const kind = kindOf(event);
      if (kind) this.touched.set(event.serial, kind);
      if (event.type === 'JobCreated') this.createdJobs.add(event.serial);
      // The job takes its timers and incidents along, out of the active step.
      if (event.type === 'JobInterrupted') this.touchAll(state, event.activation);
      if (event.type === 'JobFailed' && event.timeout) this.endedLeases.set(waitKey(this.copy.key, event.serial), true);
    }
  }

  private touchAll({ activations, waits }: Accepted['state'], activation: number): void {
    for (const serial of activations[activation]?.waits ?? [])
      this.touched.set(serial, must(waits[serial], 'wait').kind);
  }
}
