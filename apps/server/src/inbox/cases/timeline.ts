import type { Timeline, TimelineEntry } from '@millrace/api';
import type { FlowNode } from '@millrace/bpmn';
import type { Actor, DefinitionRef, EventOf, FormRef } from '@millrace/engine';
import { answerIn } from '@millrace/forms';
import { Injectable } from '@nestjs/common';
import { Database } from '../../database/database.ts';
import type { Sql } from '../../database/sql.ts';
import { Models } from '../../deployments/models.ts';
import type { Call } from '../../http/endpoint.ts';
import { recentHistory, type Happening } from '../../instances/history.ts';
import { TaskForms } from '../../tasks/task-forms.ts';
import { toRfc3339 } from '../../time/clock.ts';
import { actorOf, isPersonId } from '../actors.ts';
import { InboxItems, personOf } from '../lists/items.ts';
import { stepName } from '../step-names.ts';
import { Places, type Place } from './places.ts';

type Told = Pick<TimelineEntry, 'kind'> & Partial<TimelineEntry>;

const MAX_ENTRIES = 200;

/** Tasks for people have entries of their own, and gateways and events mean little to those who never saw the diagram. */
const TOLD_STEPS = new Set<FlowNode['kind'] | undefined>([
  'jobTask',
  'receiveTask',
  'decisionTask',
  'scriptTask',
  'callActivity',
]);

/** Their notes are the engine's own words, and no one's data. */
const OPEN_NOTES = new Set<TimelineEntry['kind']>(['ended', 'askedAgain', 'wentOnLapsed']);

/** Everyone on a case learns who did what and when. What was decided or noted elsewhere is that step's own data. */
function mayReadNote({ event }: Happening, place: Place, actor: Actor): boolean {
  if (actor.supervises || ('serial' in event && event.serial === place.serial)) return true;
  return 'by' in event && event.by?.id === actor.id;
}

function tell({ event, command }: Happening, { process, identity: { starter } }: Place): Told | undefined {
  switch (event.type) {
    case 'InstanceStarted':
      return { kind: 'started', by: starter && isPersonId(starter.id) ? starter : null };
    case 'ElementCompleted':
      return TOLD_STEPS.has(process.nodes.get(event.elementId)?.kind) ? { kind: 'stepDone' } : undefined;
    case 'ActivityCompensated':
      return { kind: 'stepUndone' };
    case 'TaskCreated':
      return {
        kind: event.approval?.askedAgain ? 'askedAgain' : 'taskCreated',
        to: personOf(event.assignee),
        note: event.approval?.askedAgain,
      };
    case 'ApprovalUsed':
      return event.despite && { kind: 'wentOnLapsed', step: stepName(process, event.usedBy), note: event.despite };
    case 'TaskAssigned':
      return { kind: event.how, by: event.by, to: personOf(event.assignee), note: event.note };
    case 'TaskRevised':
      // Only a migration revises a task whose evidence is the same.
      return { kind: event.changes.length > 0 ? 'revised' : 'moved', revision: event.revision };
    case 'TaskCompleted':
      return { kind: 'decided', by: event.by, revision: event.evidence && event.revision };
    case 'IncidentRaised':
      return { kind: 'parked' };
    case 'IncidentResolved':
      return { kind: 'resolved', by: event.by, note: command.reason };
    case 'CancelRequested':
      if (event.status !== 'canceled') return undefined;
      return { kind: 'withdrawn', by: event.by, note: command.reason };
    case 'InstanceEnded':
      return { kind: 'ended', note: event.status };
    default:
      return undefined;
  }
}

/** What has happened so far, for people who have never seen a history. It holds no variables. */
@Injectable()
export class Timelines {
  constructor(
    private readonly database: Database,
    private readonly places: Places,
    private readonly models: Models,
    private readonly forms: TaskForms,
    private readonly items: InboxItems,
  ) {}

  async get(call: Call<'getTimeline'>): Promise<Timeline> {
    const timeline = await this.database.snapshot(async (sql) =>
      this.read(sql, await this.places.any(sql, call), actorOf(call.principal)),
    );
    await this.items.withNames(
      call.namespace.id,
      timeline.entries.map(({ to }) => to),
    );
    return timeline;
  }

  private async read(sql: Sql, latest: Place, actor: Actor): Promise<Timeline> {
    const history = await recentHistory(sql, latest.copy);
    const created = new Map<number, FormRef | undefined>();
    const loops = new Set<number>();
    const entries: TimelineEntry[] = [];
    // Each event names its element as the version of that time did.
    const on = async (definition: DefinitionRef): Promise<Place> => ({
      ...latest,
      process: await this.models.process(sql, definition),
    });
    const [firstMove] = history.flatMap(({ event }) => (event.type === 'InstanceMigrated' ? event : []));
    let place = firstMove ? await on(firstMove.from) : latest;
    for (const happening of history) {
      const { at, event } = happening;
      if (event.type === 'InstanceMigrated') place = await on(event.to);
      if (event.type === 'TaskCreated' || event.type === 'TaskMoved') created.set(event.serial, event.form);
      // A loop completes once more than its iterations do.
      if (event.type === 'LoopEntered') loops.add(event.activation);
      const told =
        event.type === 'ElementCompleted' && loops.has(event.activation) ? undefined : tell(happening, place);
      if (!told) continue;
      const isOpenNote =
        OPEN_NOTES.has(told.kind) ||
        (told.kind === 'withdrawn' && told.by && told.by.id === place.identity.starter?.id);
      const isDecision = event.type === 'TaskCompleted' && created.has(event.serial);
      const note = isDecision ? await this.decision(sql, place, event, created.get(event.serial)) : told.note;
      entries.push({
        at: toRfc3339(at),
        kind: told.kind,
        step: told.step ?? ('elementId' in event ? stepName(place.process, event.elementId) : null),
        by: told.by ?? null,
        to: told.to ?? null,
        revision: told.revision ?? null,
        note: isOpenNote || mayReadNote(happening, place, actor) ? (note ?? null) : null,
      });
    }
    return {
      entries: entries.slice(-MAX_ENTRIES),
      hasEarlier: entries.length > MAX_ENTRIES || history[0]?.event.type !== 'InstanceStarted',
    };
  }

  private async decision(
    sql: Sql,
    { process }: Place,
    event: EventOf<'TaskCompleted'>,
    form: FormRef | undefined,
  ): Promise<string | undefined> {
    return answerIn(await this.forms.blank(sql, process, event.elementId, form), event.variables);
  }
}
