import type { Deployment, DeployRequest, Problem } from '@millrace/api';
import { readResources, type ResourceReading } from '@millrace/engine';
import { Injectable } from '@nestjs/common';
import { recordAudit } from '../audit/record.ts';
import type { Sql } from '../database/sql.ts';
import { ApiError, invalid } from '../http/api-error.ts';
import type { Call } from '../http/endpoint.ts';
import { Idempotency } from '../receipts/idempotency.ts';
import { must } from '../support/collections.ts';
import { Clock } from '../time/clock.ts';
import { Commits } from '../write-path/commits.ts';
import { DeploymentRecord } from './deployment-record.ts';
import type { DefinitionKind } from './entities.ts';

/** Text has been decoded already, and is stored as UTF-8 whatever its XML declaration says. */
function bytesOf({ name, content, encoding }: DeployRequest['resources'][number]): Buffer {
  if (encoding !== 'base64') return Buffer.from(content);
  if (/^[\w+/-]*={0,2}$/.test(content.replaceAll(/\s+/g, ''))) return Buffer.from(content, 'base64');
  throw invalid('INVALID_REQUEST', `The content of "${name}" is not base64. Encode it, or leave \`encoding\` out.`);
}

function refusal(problems: Problem[], [first, ...others]: Problem[]): ApiError {
  const { resource, line, message } = must(first, 'error');
  const more = others.length === 0 ? '' : ` \`problems\` lists ${others.length} more.`;
  const detail = `Nothing was deployed. ${resource}${line === undefined ? '' : `, line ${line}`}: ${message}${more}`;
  return new ApiError(400, 'INVALID_DEPLOYMENT', detail, problems);
}

@Injectable()
export class DeploymentsService {
  constructor(
    private readonly idempotency: Idempotency,
    private readonly clock: Clock,
    private readonly commits: Commits,
  ) {}

  /** `prepare` runs first in the deployment's transaction, and may refuse it. */
  async deploy(
    call: Pick<Call<'deploy'>, 'namespace' | 'principal' | 'receipt'>,
    given: DeployRequest['resources'],
    prepare?: (sql: Sql, files: ResourceReading[]) => Promise<void>,
  ): Promise<Deployment> {
    const now = this.clock.now();
    const resources = given.map((resource) => ({ name: resource.name, content: bytesOf(resource) }));
    const files = readResources(resources, now).map((reading, index) => ({
      ...reading,
      content: must(resources[index], 'resource').content,
    }));
    const problems = files.flatMap((file) => file.problems.map((problem) => ({ ...problem, resource: file.name })));
    const errors = problems.filter(({ severity }) => severity === 'error');
    if (errors.length > 0) throw refusal(problems, errors);

    const deployment = await this.idempotency.once(call, async (manager, sql) => {
      await prepare?.(sql, files);
      const record = new DeploymentRecord(manager, call.namespace.id, call.principal.name, now);
      const { key, definitions } = await record.store(files);
      const list = (wanted: DefinitionKind): Deployment['processes'] =>
        definitions.filter(({ kind }) => kind === wanted).map(({ id, version }) => ({ id, version }));
      for (const { kind, id, version } of definitions) {
        const details = { version, deployment: key };
        await recordAudit(sql, call, now, { action: `${kind}.deploy`, subject: { kind, id }, details });
      }
      return {
        deploymentId: key,
        processes: list('process'),
        decisions: list('decision'),
        forms: list('form'),
        problems,
      };
    });
    // A start timer may be due at once.
    this.commits.emit('due', now);
    return deployment;
  }
}
