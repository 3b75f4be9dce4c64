import { randomUUID } from 'node:crypto';
import type { DecisionResult } from '@millrace/api';
import type { Decision } from '@millrace/dmn';
import { Injectable } from '@nestjs/common';
import { Database } from '../database/database.ts';
import { statement } from '../database/sql.ts';
import { Models } from '../deployments/models.ts';
import { invalid, notFound } from '../http/api-error.ts';
import type { Call } from '../http/endpoint.ts';
import { Limits } from '../limits.ts';
import { Clock } from '../time/clock.ts';

/** Modelling tools make up ids that nobody remembers, so a name will do where no id matches. */
const BY_ID_OR_NAME = statement<{ key: string; id: string; version: number }>(`
  (SELECT key, id, version FROM definition WHERE namespace_id = $1 AND kind = 'decision' AND id = $2
    AND ($3::integer IS NULL OR version = $3) ORDER BY version DESC LIMIT 1)
  UNION ALL
  (SELECT key, id, version FROM definition WHERE namespace_id = $1 AND kind = 'decision' AND name = $2
    AND ($3::integer IS NULL OR version = $3) ORDER BY deployment_key DESC, key DESC LIMIT 1)
  LIMIT 1`);

@Injectable()
export class DecisionsService {
  constructor(
    private readonly database: Database,
    private readonly models: Models,
    private readonly clock: Clock,
    private readonly limits: Limits,
  ) {}

  async evaluate(call: Call<'evaluateDecision'>): Promise<DecisionResult> {
    const { variables = {} } = call.body;
    const { decision, version } = await this.find(call);
    const evaluation = decision.evaluate({
      variable: (name) => (Object.hasOwn(variables, name) ? variables[name] : undefined),
      now: this.clock.now(),
      budget: this.limits.expressionSteps,
      seed: randomUUID(),
    });
    if (!evaluation.ok) throw invalid('DECISION_FAILED', evaluation.message);
    const { result, trace, warnings } = evaluation;
    return { decisionId: decision.id, version, result, trace, warnings };
  }

  private find({ namespace, id, body }: Call<'evaluateDecision'>): Promise<{ decision: Decision; version: number }> {
    return this.database.transaction(async (sql) => {
      const [found] = await sql.run(BY_ID_OR_NAME, namespace.id, id, body.version ?? null);
      if (found) return { decision: await this.models.decision(sql, found.key, found.id), version: found.version };
      const what = `${body.version === undefined ? 'No' : `No version ${body.version} of a`} decision "${id}"`;
      throw notFound('DECISION_NOT_FOUND', `${what} is deployed in this namespace. Check the id, or deploy its file.`);
    });
  }
}
