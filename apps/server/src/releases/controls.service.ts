import type { AuditAction, ReleaseRequest, ResponseOf } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { recordAudit, type AuditDetails } from '../audit/record.ts';
import type { Sql, Statement } from '../database/sql.ts';
import { Models } from '../deployments/models.ts';
import { armStartTriggers } from '../deployments/start-triggers.ts';
import { conflict, invalid } from '../http/api-error.ts';
import type { Call } from '../http/endpoint.ts';
import { Idempotency } from '../receipts/idempotency.ts';
import { KeySource } from '../storage/key-source.ts';
import { atMost } from '../support/at-most.ts';
import { Clock, toRfc3339 } from '../time/clock.ts';
import { Commits } from '../write-path/commits.ts';
import * as statements from './controls.sql.ts';
import { describeScope, signed, type Control } from './controls.ts';
import { discardHeld, lockHeldMailboxes } from './held-starts.ts';
import { Resumption } from './resumption.ts';
import { controlOf, requireVersion } from './versions.ts';
import { missingWay } from './ways-to-start.ts';

type ControlCall = Call<
  'releaseProcess' | 'stopStarts' | 'allowStarts' | 'discardHeldStarts' | 'suspendProcess' | 'resumeProcess'
>;
type Done = Record<string, never>;

interface Scene {
  sql: Sql;
  manager: EntityManager;
  /** Before the change. */
  control: Control;
  now: number;
  /** Who, why and when. */
  signature: string[];
  /** Runs a statement about the process. Nothing may be refused after this. */
  write<Row>(this: void, what: Statement<Row>, ...values: unknown[]): Promise<Row[]>;
}

const RESUMPTION_WAIT_MS = 2000;

function checkShape({ version, canary }: ReleaseRequest): void {
  if (!canary) return;
  if (version === 'latest')
    throw invalid('INVALID_REQUEST', 'version: with a canary, give the number of the version that takes the rest.');
  if (canary.version === version)
    throw invalid('INVALID_REQUEST', 'canary.version: it is the same as `version`. Choose another, or leave it out.');
}

/** Changes which version of a process takes new starts, whether any does, and what is suspended. */
@Injectable()
export class ControlsService {
  constructor(
    private readonly idempotency: Idempotency,
    private readonly models: Models,
    private readonly resumption: Resumption,
    private readonly commits: Commits,
    private readonly keys: KeySource,
    private readonly clock: Clock,
  ) {}

  async release(call: Call<'releaseProcess'>): Promise<Done> {
    checkShape(call.body);
    const { namespace, id, body } = call;
    const { canary } = body;
    const pinned = body.version === 'latest' ? undefined : body.version;
    await this.change(call, 'process.release', async ({ sql, manager, control, now, signature, write }) => {
      const before = await requireVersion(sql, namespace, id, control.release?.version);
      const after = await requireVersion(sql, namespace, id, pinned);
      const process = await this.models.process(sql, after);
      const other =
        canary && (await this.models.process(sql, await requireVersion(sql, namespace, id, canary.version)));
      const missing = other && missingWay(process, other);
      if (missing) {
        const detail = `Version ${pinned} starts ${missing} and version ${canary.version} does not, so they cannot share the starts.`;
        throw conflict(
          'STARTS_DIFFER',
          `${detail} Release one of them alone, or deploy a version that starts that way too.`,
        );
      }
      const signedIfPinned = signature.map((part) => (pinned === undefined ? null : part));
      await write(statements.SET_RELEASE, pinned, canary?.version, canary?.percent, ...signedIfPinned);
      if (after.key !== before.key) await armStartTriggers(manager, namespace.id, process, after.key, now, 'release');
      const was = control.release?.version ?? 'latest';
      return { version: body.version, canary: canary?.version, percent: canary?.percent, was };
    });
    return this.letGo();
  }

  async stopStarts(call: Call<'stopStarts'>): Promise<Done> {
    await this.change(call, 'process.stopStarts', async ({ control: { startsStopped }, signature, write }) => {
      if (startsStopped) {
        const detail = `New starts of "${call.id}" were stopped ${signed(startsStopped)}. Nothing more needs to be done.`;
        throw conflict('ALREADY_STOPPED', detail);
      }
      await write(statements.SET_STOP, ...signature);
      return {};
    });
    return {};
  }

  async allowStarts(call: Call<'allowStarts'>): Promise<Done> {
    await this.change(call, 'process.allowStarts', async ({ control, write }) => {
      if (!control.startsStopped) {
        const next = control.suspensions.length > 0 ? 'It has a suspension: resume that.' : 'Check the id.';
        throw conflict('NOT_STOPPED', `New starts of "${call.id}" are not stopped. ${next}`);
      }
      await write(statements.SET_STOP, null, null, null);
      return {};
    });
    return this.letGo();
  }

  async discardHeldStarts(call: Call<'discardHeldStarts'>): Promise<ResponseOf<'discardHeldStarts'>> {
    const { id: namespaceId, partitions } = call.namespace;
    const followUps = new Map<number, string[]>();
    const answer = await this.change(call, 'process.discardStarts', async ({ sql, control, now }) => {
      if (!control.startsStopped && control.suspensions.length === 0) {
        const detail = `"${call.id}" takes new starts, so any that were held are being carried out. Stop its starts first.`;
        throw conflict('NOT_STOPPED', detail);
      }
      const locked = await lockHeldMailboxes(sql, namespaceId, call.id);
      let discarded = 0;
      for (const partition of partitions) {
        const place = { namespaceId, processId: call.id, partition };
        const { count, lanes } = await discardHeld(sql, this.keys, place, locked, now);
        discarded += count;
        if (lanes.length > 0) followUps.set(partition, lanes);
      }
      return { discarded };
    }).catch((error: unknown) => {
      for (const partition of partitions) this.keys.forget(partition);
      throw error;
    });
    for (const [partition, lanes] of followUps) this.commits.emit('lanes', partition, lanes);
    return answer;
  }

  async suspend(call: Call<'suspendProcess'>): Promise<Done> {
    const { version = null } = call.body;
    await this.change(call, 'process.suspend', async ({ sql, control, signature, write }) => {
      await requireVersion(sql, call.namespace, call.id, call.body.version);
      const same = control.suspensions.find((one) => one.version === version);
      if (same) {
        const detail = `${describeScope(call.id, version)} was suspended ${signed(same)}. Nothing more needs to be done.`;
        throw conflict('ALREADY_SUSPENDED', detail);
      }
      await write(statements.SUSPEND, version, ...signature);
      return { version: call.body.version };
    });
    return {};
  }

  async resume(call: Call<'resumeProcess'>): Promise<Done> {
    const { version = null } = call.body;
    await this.change(call, 'process.resume', async ({ control: { suspensions }, write }) => {
      if (!suspensions.some((one) => one.version === version)) {
        const others = suspensions.map((one) =>
          one.version === null ? 'the whole process' : `version ${one.version}`,
        );
        const next = others.length > 0 ? `Resume what is: ${others.join(', ')}.` : 'Check the id.';
        const itself = others.length > 0 ? ' by itself' : '';
        throw conflict('NOT_SUSPENDED', `${describeScope(call.id, version)} is not suspended${itself}. ${next}`);
      }
      await write(statements.RESUME, version);
      return { version: call.body.version };
    });
    return this.letGo();
  }

  /** `work` gives the details of the audit entry. */
  private change<Details extends AuditDetails>(
    call: ControlCall,
    action: AuditAction,
    work: (scene: Scene) => Promise<Details>,
  ): Promise<Details> {
    const { namespace, principal, id, body } = call;
    return this.idempotency.once(call, async (manager, sql) => {
      await sql.run(statements.LOCK_NAMESPACE, namespace.id);
      await requireVersion(sql, namespace, id);
      const control = await controlOf(sql, namespace.id, id);
      const now = this.clock.now();
      const write: Scene['write'] = async (what, ...values) => {
        await sql.run(statements.ADD_CONTROL, namespace.id, id);
        return sql.run(what, namespace.id, id, ...values);
      };
      const signature = [principal.name, body.reason, toRfc3339(now)];
      const details = await work({ sql, manager, control, now, signature, write });
      await sql.run(statements.MOVE_REVISION, namespace.id);
      await recordAudit(sql, call, now, { action, subject: { kind: 'process', id }, reason: body.reason, details });
      return details;
    });
  }

  /** The change is safe by now. The answer waits a little longer, so that the caller's next call sees its effect. */
  private async letGo(): Promise<Done> {
    this.commits.emit('due', this.clock.now());
    await atMost(RESUMPTION_WAIT_MS, this.resumption.sweep());
    return {};
  }
}
