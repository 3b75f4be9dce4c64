import type { HistoryEvent, Json } from '@millrace/api';
import type { Event } from '@millrace/engine';
import type { MessageValues } from '../../../../shared/i18n/catalogue.ts';
import { formatDateTime, formatList } from '../../../../shared/i18n/format.ts';
import type { NameOf } from '../../diagram/index.ts';
import { oneLine } from '../one-line.ts';
import { say, t } from './messages.ts';

const MOST_VALUES = 5;

const briefly = (value: Json): string => oneLine(value).replace(/^(.{70}).{2,}$/su, '$1…');

/** The API gives the engine's events, with times as text. `formatDateTime` takes either. */
const asEvent = (event: HistoryEvent): Event => event as unknown as Event;

const listOf = (ids: string[], nameOf: NameOf): string =>
  formatList(ids.map((id) => t('quoted', { name: nameOf(id) })));

function whoOf(who: { name: string; for?: { name: string } } | undefined): string {
  if (!who) return t('someone');
  return who.for ? t('onBehalf', { name: who.name, other: who.for.name }) : who.name;
}

const namesIn = (values: object): MessageValues => ({
  names: formatList(Object.keys(values)),
  count: Object.keys(values).length,
});

/** What a sentence names besides the event's own fields, and those that an event may lack. */
function extrasOf(event: Event, nameOf: NameOf): MessageValues {
  switch (event.type) {
    case 'InstanceStarted':
      return { version: event.identity.definition.version };
    case 'InstanceEnded':
      return 'byReset' in event ? { status: 'replaced' } : {};
    case 'InstanceMigrated':
      return { from: event.from.version, to: event.to.version };
    case 'VariablesSet':
      return { ...namesIn(event.variables), value: briefly(Object.values(event.variables)[0] ?? null) };
    case 'SearchAttributesSet':
      return namesIn(event.attributes);
    case 'JobFailed':
      return { worker: event.worker || 'undefined' };
    case 'TaskAssigned':
      return { who: whoOf(event.by), assignee: event.assignee };
    case 'TaskScheduled':
    case 'TaskCompleted':
      return { who: whoOf(event.by) };
    case 'ApprovalUsed':
      return { usedBy: nameOf(event.usedBy) };
    case 'TimerArmed':
    case 'TimerFired': {
      const { purpose = 'undefined', dueAt } = event;
      return { purpose, what: say('purpose', { purpose }), dueAt: formatDateTime(dueAt), early: 'early' in event };
    }
    case 'TimerRescheduled':
      return { dueAt: formatDateTime(event.dueAt), wasDueAt: formatDateTime(event.wasDueAt) };
    case 'ChildCanceled':
      return { policy: event.policy };
    case 'ThrowCaught':
      return { code: event.thrown.code, caughtBy: nameOf(event.caughtBy) };
    case 'CallersAsked':
    case 'ThrowPassedOn':
    case 'ThrowAnswered':
      return { code: event.thrown.code };
    case 'ConditionsTested': {
      const chosen = event.conditions.filter(({ result }) => result === true).map(({ flowId }) => flowId);
      return { count: chosen.length, flows: listOf(chosen, nameOf) };
    }
    default:
      return {};
  }
}

export function sentenceOf(told: HistoryEvent, nameOf: NameOf): string {
  const event = asEvent(told);
  const own = Object.fromEntries(Object.entries(told).filter(([, value]) => typeof value !== 'object'));
  const element = told.elementId && nameOf(told.elementId);
  return say(event.type, { ...(own as MessageValues), element, ...extrasOf(event, nameOf) });
}

/** The lines under a sentence. */
export function remarksOn(told: HistoryEvent, nameOf: NameOf): string[] {
  const event = asEvent(told);
  switch (event.type) {
    case 'JobFailed':
    case 'JobThrew':
    case 'IncidentRaised':
    case 'OwnerNotified':
      return event.message ? [event.message] : [];
    case 'VariablesSet':
      if (Object.keys(event.variables).length === 1) return [];
      return Object.entries(event.variables)
        .slice(0, MOST_VALUES)
        .map(([name, value]) => t('value', { name, value: briefly(value) }));
    case 'TaskAssigned':
      return event.note ? [event.note] : [];
    case 'TaskRevised':
    case 'ApprovalOutdated':
      return event.changes.map(({ name, before, after }) =>
        t('change', { name, before: briefly(before), after: briefly(after) }),
      );
    case 'InstanceModified':
      return [
        ...(event.terminate.length > 0 ? [t('removed', { names: listOf(event.terminate, nameOf) })] : []),
        ...(event.activate.length > 0 ? [t('added', { names: listOf(event.activate, nameOf) })] : []),
        ...(event.despite ?? []).map(({ message }) => t('despite', { message })),
      ];
    default:
      return [];
  }
}

export function toneOf({ type, state, status }: HistoryEvent): 'danger' | 'warning' | 'success' | undefined {
  if (type === 'IncidentRaised' || (type === 'EffectChanged' && (state === 'unknown' || state === 'partial')))
    return 'danger';
  if (type === 'InstanceEnded') return status === 'completed' ? 'success' : 'warning';
  return ['JobFailed', 'JobThrew', 'JobGivenUp', 'ApprovalLapsed', 'CancelRequested'].includes(type)
    ? 'warning'
    : undefined;
}
