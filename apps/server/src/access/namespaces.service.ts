import type { ResponseOf } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import { Database } from '../database/database.ts';
import { lockAll, statement, type Statement } from '../database/sql.ts';
import { conflict } from '../http/api-error.ts';
import type { Call } from '../http/endpoint.ts';
import { Idempotency } from '../receipts/idempotency.ts';
import { shortHashOf } from '../storage/hashes.ts';
import { PARTITIONS } from '../storage/keys.ts';
import { must } from '../support/collections.ts';
import { Clock } from '../time/clock.ts';
import { NamespaceEntity } from './entities.ts';
import type { Namespace } from './namespace.ts';

const BY_NAME = statement<Namespace>('SELECT id, name, partitions FROM namespace WHERE name = $1');
const BY_ID = statement<Namespace>('SELECT id, name, partitions FROM namespace WHERE id = $1');

/** So a namespace has its partitions to itself for as long as there are enough. */
const LEAST_USED = statement<{ partition: number }>(`
  SELECT partition FROM (
    SELECT partition FROM (
      SELECT generate_series(0, ${PARTITIONS - 1}) UNION ALL SELECT unnest(partitions) FROM namespace
    ) used (partition) GROUP BY partition ORDER BY count(*), partition LIMIT $1
  ) chosen ORDER BY partition`);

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

  create(call: Call<'createNamespace'>): Promise<ResponseOf<'createNamespace'>> {
    const { name, partitions: count = 1 } = call.body;
    return this.idempotency.once(call, async (manager, sql) => {
      await lockAll(sql, [shortHashOf('namespaces')]);
      const partitions = (await sql.run(LEAST_USED, count)).map(({ partition }) => partition);
      const { raw } = await manager
        .createQueryBuilder()
        .insert()
        .into(NamespaceEntity)
        .values({ name, partitions, createdAt: new Date(this.clock.now()) })
        .orIgnore()
        .execute();
      if ((raw as unknown[]).length > 0) return { name, partitions };
      throw conflict('NAMESPACE_EXISTS', `The namespace "${name}" exists already. Use it, or choose another name.`);
    });
  }

  forgetAll(): void {
    this.known.clear();
  }

  private async load(find: Statement<Namespace>, value: string | number): Promise<Namespace | undefined> {
    const [namespace] = await this.database.transaction((sql) => sql.run(find, value));
    if (namespace) this.known.set(namespace.id, namespace).set(namespace.name, namespace);
    return namespace;
  }
}
