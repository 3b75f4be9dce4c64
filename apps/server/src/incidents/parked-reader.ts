import type { EffectSummary, ParkedDetail } from '@millrace/api';
import { activationOf, choicesFor, findWait, lineage, type InstanceState } from '@millrace/engine';
import { Injectable } from '@nestjs/common';
import { Database } from '../database/database.ts';
import type { Sql } from '../database/sql.ts';
import { ApiError, conflict } from '../http/api-error.ts';
import type { Call } from '../http/endpoint.ts';
import { Places, type Place } from '../inbox/cases/places.ts';
import { InboxItems } from '../inbox/lists/items.ts';
import { stepName } from '../inbox/step-names.ts';
import { recentHistory, type Happening } from '../instances/history.ts';
import { splitKey } from '../storage/keys.ts';
import { must } from '../support/collections.ts';
import { toRfc3339 } from '../time/clock.ts';
import { incidentView } from './incident-view.ts';

const MAX_ATTEMPTS = 20;

/** Nothing keeps who owned a resolved incident, so a person gets these words for any that is not theirs to see. */
export function hideIncident(error: unknown): never {
  const isAbsent = error instanceof ApiError && ['INCIDENT_GONE', 'INCIDENT_NOT_FOUND'].includes(error.code);
  if (!isAbsent) throw error;
  throw conflict('INCIDENT_GONE', 'Nothing of yours is parked under this key. It may have been resolved meanwhile.');
}

function failuresOf(history: Happening[], jobSerial: number): ParkedDetail['attempts'] {
  const failures = history.flatMap(({ at, event }) => {
    if (event.type !== 'JobFailed' || event.serial !== jobSerial) return [];
    return { attempt: event.attempt, at: toRfc3339(at), message: event.message, errorType: event.errorType ?? null };
  });
  return failures.slice(-MAX_ATTEMPTS);
}

/** The step whose restored variables this one runs in, if it is part of a compensation handler. */
const undoneBy = (state: InstanceState, activation: number): string | undefined =>
  lineage(state, activationOf(state, activation)).find(({ role }) => role === 'snapshot')?.elementId;

/** An incident as its owner needs it: by names, with what was tried and what can be done. */
@Injectable()
export class ParkedReader {
  constructor(
    private readonly database: Database,
    private readonly places: Places,
    private readonly items: InboxItems,
  ) {}

  get(call: Call<'getParked'>): Promise<ParkedDetail> {
    return this.database.snapshot(async (sql) =>
      this.read(sql, await this.places.ofKind(sql, call, 'incident').catch(hideIncident)),
    );
  }

  private async read(sql: Sql, { key, serial, copy, process }: Place): Promise<ParkedDetail> {
    const { view, choices, undone } = await copy.read(sql, (state) => {
      const incident = must(findWait(state, 'incident', serial), 'incident');
      return {
        view: incidentView(copy.key, state, incident),
        choices: choicesFor(process, state, incident),
        undone: undoneBy(state, incident.activation),
      };
    });
    const named = (effect: EffectSummary): EffectSummary & { name: string } => ({
      ...effect,
      name: stepName(process, effect.elementId),
    });
    return {
      ...(await this.items.incidentByKey(sql, key)),
      executionId: copy.key,
      code: view.code,
      errorType: view.errorType,
      isUndoing: undone !== undefined,
      undoes: undone === undefined ? null : stepName(process, undone),
      attemptCount: view.job?.attempts ?? 0,
      attempts: view.job ? failuresOf(await recentHistory(sql, copy), splitKey(view.job.key).serial) : [],
      effect: view.effect && named(view.effect),
      effects: view.effects.map(named),
      choices: choices.map(({ code = null, name = null, ...choice }) => ({ ...choice, code, name })),
      variables: view.variables,
    };
  }
}
