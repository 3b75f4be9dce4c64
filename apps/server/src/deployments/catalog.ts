import type { Binding } from '@millrace/bpmn';
import type { DefinitionRef } from '@millrace/engine';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { statement, type Sql } from '../database/sql.ts';
import { readControls } from '../releases/controls.sql.ts';
import { NO_CONTROL, releasedVersion, type Control } from '../releases/controls.ts';
import { distinct } from '../support/collections.ts';
import type { DefinitionKind } from './entities.ts';

/** Asks for the highest version that fits. */
export interface Wanted {
  id: string;
  version?: number;
  binding?: Binding;
  /** The deployment that the binding `deployment` means. */
  deploymentKey?: string;
}

export interface Found {
  key: string;
  id: string;
  version: number;
  deploymentKey: string;
}

export interface StartEvent {
  kind: 'message' | 'signal';
  name: string;
  elementId: string;
  definition: DefinitionRef;
}

const FIND = statement<Found>(`
  SELECT key, id, version, coalesce($6::bigint, deployment_key) AS "deploymentKey" FROM definition d
  WHERE namespace_id = $1 AND kind = $2 AND id = $3
    AND ($4::integer IS NULL OR version = $4) AND ($5::text IS NULL OR version_tag = $5)
    AND ($6::bigint IS NULL OR EXISTS (SELECT FROM deployment_member WHERE deployment_key = $6 AND definition_key = d.key))
  ORDER BY version DESC LIMIT 1`);

const START_EVENTS = statement<Found & Omit<StartEvent, 'definition'>>(`
  SELECT t.kind, t.name, t.element_id AS "elementId", d.key, d.id, d.version, d.deployment_key AS "deploymentKey"
  FROM start_trigger t JOIN definition d ON d.key = t.definition_key
  WHERE t.namespace_id = $1 AND t.kind <> 'timer' ORDER BY t.key`);

const REVISIONS = statement<{ id: number; revision: number; limits_concurrency: boolean }>(
  'SELECT id, revision, limits_concurrency FROM namespace WHERE id = ANY($1::integer[])',
);

export const refOf = ({ key, id, version, deploymentKey }: Found): DefinitionRef => ({
  key,
  processId: id,
  version,
  deploymentKey,
});

function parametersOf(kind: DefinitionKind, { id, version, binding, deploymentKey }: Wanted): unknown[] {
  const tag = binding?.kind === 'versionTag' ? binding.tag : null;
  return [kind, id, version ?? null, tag, binding?.kind === 'deployment' ? deploymentKey : null];
}

/** What is deployed and released in one namespace. It is replaced when the namespace's revision moves. */
export class Catalog {
  /** Read along with the revision, so that the write path learns it without a statement of its own. */
  limitsConcurrency = false;
  private readonly answers = new LRUCache<string, { found: Found | undefined }>({ max: 2000 });
  private starts: StartEvent[] | undefined;

  constructor(
    private readonly namespaceId: number,
    readonly revision: number,
    private readonly controls: Map<string, Control>,
  ) {}

  controlOf(processId: string): Control {
    return this.controls.get(processId) ?? NO_CONTROL;
  }

  /** The version that takes this workflow's start. Nothing for the latest. */
  releasedVersion(processId: string, workflowId: string): number | undefined {
    return releasedVersion(this.controlOf(processId), processId, workflowId);
  }

  async find(sql: Sql, kind: DefinitionKind, wanted: Wanted): Promise<Found | undefined> {
    const parameters = parametersOf(kind, wanted);
    const question = JSON.stringify(parameters);
    let answer = this.answers.get(question);
    if (!answer) {
      answer = { found: (await sql.run(FIND, this.namespaceId, ...parameters))[0] };
      this.answers.set(question, answer);
    }
    return answer.found;
  }

  async startEvents(sql: Sql): Promise<StartEvent[]> {
    this.starts ??= (await sql.run(START_EVENTS, this.namespaceId)).map(({ kind, name, elementId, ...found }) => ({
      kind,
      name,
      elementId,
      definition: refOf(found),
    }));
    return this.starts;
  }
}

@Injectable()
export class Catalogs {
  private readonly cached = new LRUCache<number, Catalog>({ max: 1000 });

  /** Catalogs that know of every deployment, release and suspension acknowledged so far, on any node. */
  async current(sql: Sql, namespaceIds: number[]): Promise<Map<number, Catalog>> {
    const catalogs = new Map<number, Catalog>();
    for (const { id, revision, limits_concurrency } of await sql.runFor(
      namespaceIds,
      REVISIONS,
      distinct(namespaceIds),
    )) {
      const known = this.cached.get(id);
      const catalog =
        known && known.revision >= revision ? known : new Catalog(id, revision, await readControls(sql, id));
      catalog.limitsConcurrency = limits_concurrency;
      this.cached.set(id, catalog);
      catalogs.set(id, catalog);
    }
    return catalogs;
  }

  forgetAll(): void {
    this.cached.clear();
  }
}
