import { Injectable } from '@nestjs/common';
import { Database } from '../database/database.ts';
import { statement, type Statement } from '../database/sql.ts';
import { conflict } from '../http/api-error.ts';
import type { Call } from '../http/endpoint.ts';
import { Idempotency } from '../receipts/idempotency.ts';
import { PARTITIONS } from '../storage/keys.ts';
import { must } from '../support/collections.ts';
import { Clock } from '../time/clock.ts';
import { NamespaceEntity } from './entities.ts';
import type { Namespace } from './namespace.ts';

const BY_NAME = statement<Namespace>('SELECT id, name, partitions FROM namespace WHERE name = $1');
const BY_ID = statement<Namespace>('SELECT id, name, partitions FROM namespace WHERE id = $1');

/** A look-up may take a connection, so none is made inside a transaction. */
@Injectable()
export class Namespaces {
  private readonly known = new Map<number | string, Namespace>();

  constructor(
    private readonly database: Database,
    private readonly idempotency: Idempotency,
    private readonly clock: Clock,
  ) {}

  async named(name: string): Promise<Namespace | undefined> {
    return this.known.get(name) ?? this.load(BY_NAME, name);
  }

  async withId(id: number): Promise<Namespace> {
    return must(this.known.get(id) ?? (await this.load(BY_ID, id)), `namespace ${id}`);
  }

  create(call: Call<'createNamespace'>): Promise<{ name: string }> {
    const { name } = call.body;
    return this.idempotency.once(call, async (manager) => {
      const partitions = [(await manager.count(NamespaceEntity)) % PARTITIONS];
      const { raw } = await manager
        .createQueryBuilder()
        .insert()
        .into(NamespaceEntity)
        .values({ name, partitions, createdAt: new Date(this.clock.now()) })
        .orIgnore()
        .execute();
      if ((raw as unknown[]).length > 0) return { name };
      throw conflict('NAMESPACE_EXISTS', `The namespace "${name}" exists already. Use it, or choose another name.`);
    });
  }

  private async load(find: Statement<Namespace>, value: string | number): Promise<Namespace | undefined> {
    const [namespace] = await this.database.transaction((sql) => sql.run(find, value));
    if (namespace) this.known.set(namespace.id, namespace).set(namespace.name, namespace);
    return namespace;
  }
}
