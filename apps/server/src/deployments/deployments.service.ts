import type { Deployment, DeployRequest, Problem } from '@millrace/api';
import { readResources, type ResourceReading } from '@millrace/engine';
import { Injectable } from '@nestjs/common';
import { recordAudit } from '../audit/record.ts';
import type { Sql } from '../database/sql.ts';
import { ApiError, invalid } from '../http/api-error.ts';
import type { Call } from '../http/endpoint.ts';
import { Idempotency } from '../receipts/idempotency.ts';
import { LOCK_NAMESPACE, readControls } from '../releases/controls.sql.ts';
import type { Control } from '../releases/controls.ts';
import { must } from '../support/collections.ts';
import { Clock } from '../time/clock.ts';
import { Commits } from '../write-path/commits.ts';
import { DeploymentRecord } from './deployment-record.ts';
import type { DefinitionEntity, DefinitionKind } from './entities.ts';

/** Text has been decoded already, and is stored as UTF-8 whatever its XML declaration says. */
function bytesOf({ name, content, encoding }: DeployRequest['resources'][number]): Buffer {
  if (encoding !== 'base64') return Buffer.from(content);
  if (/^[\w+/-]*={0,2}$/.test(content.replaceAll(/\s+/g, ''))) return Buffer.from(content, 'base64');
  throw invalid('INVALID_REQUEST', `The content of "${name}" is not base64. Encode it, or leave \`encoding\` out.`);
}

const MAX_PROBLEMS = 1000;

/** Those that an answer has room for. Warnings must not crowd out an error. */
function listed(problems: Problem[], errors: Problem[]): Problem[] {
  return (problems.length > MAX_PROBLEMS && errors.length > 0 ? errors : problems).slice(0, MAX_PROBLEMS);
}

function refusal(problems: Problem[], [first, ...others]: Problem[]): ApiError {
  const { resource, line, message } = must(first, 'error');
  const room = Math.min(others.length, MAX_PROBLEMS - 1);
  const more =
    room === 0 ? '' : ` \`problems\` lists ${room}${room < others.length ? ` of ${others.length}` : ''} more.`;
  const detail = `Nothing was deployed. ${resource}${line === undefined ? '' : `, line ${line}`}: ${message}${more}`;
  return new ApiError(400, 'INVALID_DEPLOYMENT', detail, problems);
}

function unreleased({ kind, id, version, resourceName }: DefinitionEntity, controls: Map<string, Control>): Problem[] {
  const release = kind === 'process' && controls.get(id)?.release;
  if (!release || version === release.version || version === release.canary?.version) return [];
  const message = `Version ${version} of "${id}" takes no new starts, because they are pinned to version ${release.version}. Release it when it should.`;
  return [{ severity: 'warning', code: 'NOT_RELEASED', message, resource: resourceName }];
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
    // Start timers count from it.
    await this.clock.sync();
    const now = this.clock.now();
    const resources = given.map((resource) => ({ name: resource.name, content: bytesOf(resource) }));
    const files = readResources(resources, now).map((reading, index) => ({
      ...reading,
      content: must(resources[index], 'resource').content,
    }));
    const problems = files.flatMap((file) => file.problems.map((problem) => ({ ...problem, resource: file.name })));
    const errors = problems.filter(({ severity }) => severity === 'error');
    if (errors.length > 0) throw refusal(listed(problems, errors), errors);

    const deployment = await this.idempotency.once(call, async (manager, sql) => {
      await prepare?.(sql, files);
      const record = new DeploymentRecord(manager, call.namespace.id, call.principal.name, now);
      await sql.run(LOCK_NAMESPACE, call.namespace.id);
      const controls = await readControls(sql, call.namespace.id);
      const { key, definitions } = await record.store(files, (id) => Boolean(controls.get(id)?.release));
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
        problems: [
          ...listed(problems, errors),
          ...definitions.flatMap((definition) => unreleased(definition, controls)),
        ],
      };
    });
    // A start timer may be due at once.
    this.commits.emit('due', now);
    return deployment;
  }
}
