import { randomBytes } from 'node:crypto';
import type { ApiKey, Page, ResponseOf } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { IsNull, type EntityManager, type FindOptionsWhere } from 'typeorm';
import { recordAudit, type Author } from '../audit/record.ts';
import { Database } from '../database/database.ts';
import { lockAll, statement, type Sql } from '../database/sql.ts';
import { notFound } from '../http/api-error.ts';
import type { Call } from '../http/endpoint.ts';
import { Idempotency } from '../receipts/idempotency.ts';
import { checksumOf, shortHashOf } from '../storage/hashes.ts';
import { isKey } from '../storage/keys.ts';
import { Clock } from '../time/clock.ts';
import { ApiKeyEntity } from './entities.ts';
import { personBehind, type Principal } from './principal.ts';

/** On the write path's connections, so that slow searches cannot lock anyone out. */
const FIND = statement<Pick<ApiKeyEntity, 'id' | 'name' | 'role' | 'namespaceId' | 'madeBy'>>(
  'SELECT id, name, role, namespace_id AS "namespaceId", made_by AS "madeBy" FROM api_key WHERE hash = $1 AND revoked_at IS NULL',
);

/** How long another node may go on accepting a revoked key. */
const CACHE_MS = 4000;

export const newSecret = (): string => `mr_${randomBytes(32).toString('base64url')}`;

const viewOf = ({ id, name, role, createdAt }: ApiKeyEntity): ApiKey => ({
  id,
  name,
  role,
  createdAt: createdAt.toISOString(),
});

/** A key to all namespaces is seen only by another such key. */
function visibleTo({ namespace, principal }: Call<'listApiKeys' | 'revokeApiKey'>): FindOptionsWhere<ApiKeyEntity>[] {
  return [{ namespaceId: namespace.id }, ...(principal.namespaceId === null ? [{ namespaceId: IsNull() }] : [])];
}

/** Keys are 256 random bits, so a plain hash keeps them safe. */
@Injectable()
export class ApiKeys {
  private readonly unstored = new Map<string, Principal>();
  private readonly stored = new LRUCache<string, Principal>({
    max: 10_000,
    ttl: CACHE_MS,
    ignoreFetchAbort: true,
    fetchMethod: (hash) => this.load(hash),
  });

  constructor(
    private readonly database: Database,
    private readonly idempotency: Idempotency,
    private readonly clock: Clock,
  ) {}

  async identify(secret: string): Promise<Principal | undefined> {
    const hash = checksumOf(secret).toString('hex');
    return this.unstored.get(hash) ?? this.stored.fetch(hash);
  }

  /** Makes `secret` an administrator's key to all namespaces, for as long as this process runs. */
  trust(secret: string, name: string): void {
    this.unstored.set(checksumOf(secret).toString('hex'), {
      id: `key:${name}`,
      name,
      roles: ['admin'],
      namespaceId: null,
    });
  }

  /** Makes an administrator's key, unless one was ever made. */
  createFirst(): Promise<string | undefined> {
    return this.database.ormTransaction(async (manager, sql) => {
      await lockAll(sql, [shortHashOf('first key')]);
      if (await manager.existsBy(ApiKeyEntity, { namespaceId: IsNull() })) return undefined;
      return (
        await this.insert(manager, { namespaceId: null, name: 'first administrator', role: 'admin', madeBy: null })
      ).key;
    });
  }

  create(call: Call<'createApiKey'>): Promise<ResponseOf<'createApiKey'>> {
    return this.database.ormTransaction(async (manager, sql) => {
      const madeBy = personBehind(call.principal);
      const made = await this.insert(manager, { namespaceId: call.namespace.id, madeBy, ...call.body });
      await this.audit(sql, call, 'key.create', made);
      return made;
    });
  }

  async list(call: Call<'listApiKeys'>): Promise<Page<ApiKey>> {
    const where = visibleTo(call).map((scope) => ({ ...scope, revokedAt: IsNull() }));
    const keys = await this.database.orm.manager.find(ApiKeyEntity, { where, order: { id: 'ASC' } });
    return { items: keys.map(viewOf), next: null };
  }

  async revoke(call: Call<'revokeApiKey'>): Promise<ResponseOf<'revokeApiKey'>> {
    const { id } = call;
    const where = visibleTo(call).map((scope) => ({ ...scope, id }));
    await this.idempotency.once(call, async (manager, sql) => {
      const key = isKey(id) && (await manager.findOneBy(ApiKeyEntity, where));
      if (!key) {
        throw notFound('API_KEY_NOT_FOUND', 'No API key of this namespace has that id. List the keys to find it.');
      }
      await manager.update(ApiKeyEntity, { id, revokedAt: IsNull() }, { revokedAt: new Date(this.clock.now()) });
      if (!key.revokedAt) await this.audit(sql, call, 'key.revoke', key);
      return null;
    });
    this.stored.clear();
    return {};
  }

  private audit(
    sql: Sql,
    author: Author,
    action: 'key.create' | 'key.revoke',
    key: Omit<ApiKey, 'createdAt'>,
  ): Promise<void> {
    const subject = { kind: 'key', id: `key:${key.id}` } as const;
    return recordAudit(sql, author, this.clock.now(), { action, subject, details: { name: key.name, role: key.role } });
  }

  private async insert(
    manager: EntityManager,
    facts: Pick<ApiKeyEntity, 'namespaceId' | 'name' | 'role' | 'madeBy'>,
  ): Promise<ResponseOf<'createApiKey'>> {
    const key = newSecret();
    const row = manager.create(ApiKeyEntity, {
      ...facts,
      hash: checksumOf(key),
      createdAt: new Date(this.clock.now()),
    });
    return { ...viewOf(await manager.save(row)), key };
  }

  private async load(hash: string): Promise<Principal | undefined> {
    const [key] = await this.database.transaction((sql) => sql.run(FIND, Buffer.from(hash, 'hex')));
    return key
      ? {
          id: `key:${key.id}`,
          name: `${key.name} (key ${key.id})`,
          roles: [key.role],
          namespaceId: key.namespaceId,
          madeBy: key.madeBy ?? undefined,
        }
      : undefined;
  }
}
