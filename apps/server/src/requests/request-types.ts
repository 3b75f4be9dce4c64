import type { Page, RequestType, ResponseOf } from '@millrace/api';
import type { Process } from '@millrace/bpmn';
import type { DefinitionRef } from '@millrace/engine';
import { generateForm, type FormSchema } from '@millrace/forms';
import { Injectable } from '@nestjs/common';
import { hasRole, type Principal } from '../access/principal.ts';
import { Database } from '../database/database.ts';
import { statement, type Sql } from '../database/sql.ts';
import { Catalogs, refOf, type Catalog } from '../deployments/catalog.ts';
import { Models } from '../deployments/models.ts';
import { conflict, notFound } from '../http/api-error.ts';
import type { Call } from '../http/endpoint.ts';
import { activeCanary } from '../releases/controls.ts';
import { must } from '../support/collections.ts';
import type { Caller } from '../write-path/requests.ts';

export interface Requestable {
  definition: DefinitionRef;
  process: Process;
  form: FormSchema;
}

const EVER_REQUESTABLE = statement<{ id: string }>(
  `SELECT DISTINCT id FROM definition WHERE namespace_id = $1 AND kind = 'process' AND is_requestable`,
);

export const NO_FORM = generateForm({ variables: {}, readOnly: true, writes: [] });

function isOpenTo({ request }: Process, principal: Principal): boolean {
  if (!request) return false;
  const isMember = request.groups.some((group) => principal.person?.groups.includes(group));
  return isMember || request.groups.length === 0 || hasRole(principal, ['admin']);
}

const typeOf = ({ id, name, documentation }: Process, version: number): RequestType => ({
  workflowType: id,
  version,
  name: name ?? id,
  description: documentation ?? null,
});

/** The processes that people start themselves. Only the versions that take new starts count. */
@Injectable()
export class RequestTypes {
  constructor(
    private readonly database: Database,
    private readonly catalogs: Catalogs,
    private readonly models: Models,
  ) {}

  list({ namespace, principal }: Call<'listRequestTypes'>): Promise<Page<RequestType>> {
    return this.database.transaction(async (sql) => {
      const items: RequestType[] = [];
      const all = await sql.run(EVER_REQUESTABLE, namespace.id);
      const catalog = await this.catalogOf(sql, namespace.id);
      for (const { id } of all) {
        const version = catalog.releasedVersion(id, principal.id);
        const definition = refOf(must(await catalog.find(sql, 'process', { id, version }), `process ${id}`));
        const process = await this.models.process(sql, definition);
        if (isOpenTo(process, principal)) items.push(typeOf(process, definition.version));
      }
      return { items: items.sort((one, other) => one.name.localeCompare(other.name)), next: null };
    });
  }

  async get(call: Call<'getRequestType'>): Promise<ResponseOf<'getRequestType'>> {
    const { definition, process, form } = await this.database.transaction((sql) =>
      this.find(sql, call, call.id, call.principal.id),
    );
    return { ...typeOf(process, definition.version), form };
  }

  /**
   * Under a canary, `lot` decides the version. A form is opened before its workflow has an id, so there the lot is the
   * person's own id, and the request then stays with the version that was `opened`.
   */
  async find(
    sql: Sql,
    { namespace, principal }: Caller,
    id: string,
    lot: string,
    opened?: number,
  ): Promise<Requestable> {
    const catalog = await this.catalogOf(sql, namespace.id);
    const control = catalog.controlOf(id);
    const isReleased =
      opened !== undefined && [control.release?.version, activeCanary(control)?.version].includes(opened);
    const found = await catalog.find(sql, 'process', {
      id,
      version: isReleased ? opened : catalog.releasedVersion(id, lot),
    });
    const definition = found && refOf(found);
    const process = definition && (await this.models.process(sql, definition));
    if (!definition || !process || !isOpenTo(process, principal)) {
      const detail = `No process "${id}" is open to you. Choose one from the list, or ask an administrator.`;
      throw notFound('REQUEST_TYPE_NOT_FOUND', detail);
    }
    const form = await this.startForm(sql, namespace.id, definition, process);
    if (form) return { definition, process, form };
    const detail = `The start form "${process.request?.form?.id}" of this process is not deployed. Ask its author to deploy it.`;
    throw conflict('FORM_NOT_FOUND', detail);
  }

  /** Nothing if the process names a form that is not deployed. */
  async startForm(
    sql: Sql,
    namespaceId: number,
    { deploymentKey }: DefinitionRef,
    { request }: Process,
  ): Promise<FormSchema | undefined> {
    if (!request?.form) return request?.embeddedForm ?? NO_FORM;
    const found = await (await this.catalogOf(sql, namespaceId)).find(sql, 'form', { ...request.form, deploymentKey });
    return found && this.models.form(sql, found);
  }

  private async catalogOf(sql: Sql, namespaceId: number): Promise<Catalog> {
    return must((await this.catalogs.current(sql, [namespaceId])).get(namespaceId), 'catalog');
  }
}
