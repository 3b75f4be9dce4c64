import type { Deployment } from '@millrace/api';
import { definitionsOf, type ResourceReading } from '@millrace/engine';
import { Injectable } from '@nestjs/common';
import { statement, type Sql } from '../database/sql.ts';
import { findDefinitions } from '../deployments/deployed-files.ts';
import { DeploymentsService } from '../deployments/deployments.service.ts';
import { conflict } from '../http/api-error.ts';
import type { Call } from '../http/endpoint.ts';
import { must } from '../support/collections.ts';
import { ProjectAccess } from './project-access.ts';
import { VersionsService } from './versions.service.ts';

/** The lock under which deployments take turns. */
const LOCK_NAMESPACE = statement('SELECT FROM namespace WHERE id = $1 FOR NO KEY UPDATE');

async function checkPreview(
  sql: Sql,
  { namespace, body }: Call<'deployProject'>,
  files: ResourceReading[],
): Promise<void> {
  await sql.run(LOCK_NAMESPACE, namespace.id);
  const wanted = files.flatMap(definitionsOf);
  const seen = new Map(body.replaces.map(({ kind, id, version }) => [`${kind}/${id}`, version]));
  for (const { kind, id, version } of await findDefinitions(sql, namespace.id, wanted)) {
    if (seen.get(`${kind}/${id}`) === version) continue;
    const detail = `Nothing was deployed. Version ${version} of the ${kind} "${id}" was deployed meanwhile. Look at the difference again.`;
    throw conflict('DEPLOYED_MEANWHILE', detail);
  }
}

/** Deploys what an analyst has previewed, over what they have seen. */
@Injectable()
export class ReleasesService {
  constructor(
    private readonly access: ProjectAccess,
    private readonly deployments: DeploymentsService,
    private readonly versions: VersionsService,
  ) {}

  async deploy(call: Call<'deployProject'>): Promise<Deployment> {
    const { files } = call.body;
    const deployment = await this.deployments.deploy(call, files, (sql, readings) =>
      this.access.changeWithin(sql, call, async (change) => {
        await checkPreview(sql, call, readings);
        await this.versions.keep(change, 'deployed', must(files[0], 'file').name, files);
      }),
    );
    this.access.announce(call);
    return deployment;
  }
}
