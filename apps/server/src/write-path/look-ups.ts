import type { Context } from '@millrace/engine';
import type { Sql } from '../database/sql.ts';
import { refOf, type Catalog, type Wanted } from '../deployments/catalog.ts';
import type { Models } from '../deployments/models.ts';

type Answers = Pick<Context, 'findProcess' | 'findDecision' | 'findForm'>;

/** The engine cannot wait, so a look-up that has no answer yet throws this. Await `fetch`, and decide again. */
export class LookUpNeeded extends Error {
  constructor(readonly fetch: (sql: Sql) => Promise<unknown>) {
    super('A definition must be loaded first');
  }
}

const MAX_ANSWERS = 500;

function remembering<Answer>(fetch: (sql: Sql, lookup: Wanted) => Promise<Answer>): (lookup: Wanted) => Answer {
  const answers = new Map<string, { answer: Answer; at: number }>();
  return (lookup) => {
    const question = JSON.stringify(lookup);
    const known = answers.get(question);
    if (known) return known.answer;
    throw new LookUpNeeded(async (sql) => {
      const answer = await fetch(sql, lookup);
      const at = performance.now();
      // Ids can come from variables, so there is no end to them. A command still at work keeps its recent answers.
      if (answers.size >= MAX_ANSWERS)
        for (const [old, entry] of answers) if (at - entry.at > 60_000) answers.delete(old);
      answers.set(question, { answer, at });
    });
  };
}

function processFinder(catalog: Catalog): Answers['findProcess'] {
  const find = remembering(async (sql, wanted) => {
    const found = await catalog.find(sql, 'process', wanted);
    return found && refOf(found);
  });
  return (lookup, workflowId) =>
    find(
      lookup.binding.kind === 'latest'
        ? { id: lookup.id, version: catalog.releasedVersion(lookup.id, workflowId) }
        : lookup,
    );
}

const byCatalog = new WeakMap<Catalog, Answers>();

/** Answers the engine's questions about what is deployed, for as long as `catalog` is current. */
export function lookUpsIn(catalog: Catalog, models: Models): Answers {
  const answers = byCatalog.get(catalog) ?? {
    findProcess: processFinder(catalog),
    findDecision: remembering(async (sql, lookup) => {
      const found = await catalog.find(sql, 'decision', lookup);
      return found && { decision: await models.decision(sql, found.key, found.id), version: found.version };
    }),
    findForm: remembering(async (sql, lookup) => {
      const found = await catalog.find(sql, 'form', lookup);
      return found && { key: found.key, id: found.id };
    }),
  };
  byCatalog.set(catalog, answers);
  return answers;
}
