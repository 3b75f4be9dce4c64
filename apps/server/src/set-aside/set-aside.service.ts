import { ownerOfProcess } from '@millrace/engine';
import { Injectable, Logger, type OnApplicationBootstrap } from '@nestjs/common';
import { Database } from '../database/database.ts';
import { statement, type Sql } from '../database/sql.ts';
import { Models } from '../deployments/models.ts';
import { groupTag, SUPERVISORS } from '../inbox/audience.ts';
import type { InstanceFault } from '../instances/instance-fault.ts';
import { InstanceStore } from '../instances/instance-store.ts';
import { MailConfig } from '../mail/config.ts';
import { MailOutbox } from '../mail/outbox.ts';
import { Metrics } from '../operations/metrics.ts';
import { splitKey } from '../storage/keys.ts';
import { report } from '../support/report.ts';
import { Routine } from '../support/routine.ts';
import { Shutdown } from '../support/shutdown.ts';
import { Clock } from '../time/clock.ts';
import { Commits } from '../write-path/commits.ts';
import { SET_ASIDE, setAsideKeyOf } from './incident.ts';
import { moveAside, type Move } from './moves.ts';

interface Row {
  key: string;
  processId: string;
  version: number;
  rebuilds: number;
  set_aside: boolean;
}

const LOCK = statement<Row>(`
  SELECT definition_key AS key, workflow_type AS "processId", version, rebuilds, set_aside
  FROM instance WHERE partition = $1 AND key = $2 FOR NO KEY UPDATE`);

const COUNT = statement<{ count: number }>(`SELECT count(*)::integer FROM incident WHERE code = '${SET_ASIDE}'`);

const COUNT_EVERY_MS = 30_000;
const AFTER_A_MOVE_MS = 200;
const MAX_CAUSE_LENGTH = 300;

function explain({ kind, command, message }: InstanceFault): string {
  if (kind === 'damaged')
    return 'Its stored state is damaged, so it is set aside. Retry to rebuild it from its history, or terminate it.';
  const what = command === undefined ? 'on it' : `at the command ${command}`;
  return (
    `Millrace failed ${what}, so it is set aside: "${message.slice(0, MAX_CAUSE_LENGTH)}". ` +
    "Retry to rebuild it from its history. If it fails again, mend or terminate it, and report the server's log."
  );
}

/** Sets aside the instances that are found at fault, each in a transaction of its own, and makes that known. */
@Injectable()
export class SetAside implements OnApplicationBootstrap {
  private readonly logger = new Logger('Instances');
  /** All the commands of a batch for one instance fail together. */
  private readonly underWay = new Map<string, Promise<boolean>>();
  private readonly counting: Routine;

  constructor(
    private readonly database: Database,
    private readonly models: Models,
    private readonly clock: Clock,
    private readonly commits: Commits,
    private readonly metrics: Metrics,
    private readonly mail: MailConfig,
    private readonly shutdown: Shutdown,
    store: InstanceStore,
  ) {
    this.counting = new Routine('Counting what is set aside', COUNT_EVERY_MS, shutdown, () => this.count());
    store.faults.on('found', (fault) => this.putLater(fault));
    commits.on('takenBack', (move) => {
      commits.emit('room', splitKey(move.key).partition);
      commits.emit('due', clock.now());
      this.announce(move);
    });
  }

  onApplicationBootstrap(): void {
    this.counting.runWithin(0);
  }

  /** False if there is no such instance, as when its start is what failed. It must be called outside any transaction. */
  put(fault: InstanceFault): Promise<boolean> {
    const key = fault.instanceKey;
    const done = this.underWay.get(key) ?? this.commit(fault).finally(() => this.underWay.delete(key));
    this.underWay.set(key, done);
    return done;
  }

  /** If this fails, the fault is found again. */
  putLater(fault: InstanceFault): void {
    if (this.shutdown.signal.aborted) return;
    this.shutdown.track(
      this.put(fault).catch((error: unknown) => report(`Setting instance ${fault.instanceKey} aside failed`, error)),
    );
  }

  private async commit(fault: InstanceFault): Promise<boolean> {
    const move = await this.database.transaction((sql) => this.write(sql, fault));
    if (typeof move === 'string') return move === 'unchanged';
    const what = `Workflow ${JSON.stringify(move.workflowId)} (instance ${move.key}) is set aside for "${move.owner}"`;
    this.logger.error(`${what}: ${fault.message}`, fault.stack);
    this.metrics.setAside.inc();
    if (this.mail.sending) this.commits.emit('mail');
    this.announce(move);
    return true;
  }

  private async write(sql: Sql, fault: InstanceFault): Promise<Move | 'unchanged' | 'absent'> {
    const { instanceKey: key } = fault;
    const [{ partition }, now] = [splitKey(key), this.clock.now()];
    const [row] = await sql.run(LOCK, partition, key);
    if (!row) return 'absent';
    if (row.set_aside || row.rebuilds > fault.rebuilds) return 'unchanged';
    const move = await moveAside(sql, key, now, await this.ownerOf(sql, row), explain(fault));
    if (!this.mail.sending) return move;
    const outbox = new MailOutbox(partition);
    const news = { kind: 'parked', key: setAsideKeyOf(key), position: row.version } as const;
    outbox.put(`${news.key}-${row.rebuilds}-${now}`, move.namespaceId, now, { news });
    await outbox.store(sql);
    return move;
  }

  private async ownerOf(sql: Sql, definition: Row): Promise<string> {
    try {
      return ownerOfProcess(await this.models.process(sql, definition));
    } catch (error) {
      // The damage may be in the very columns that name its process.
      if (sql.hasFailed) throw error;
      return ownerOfProcess(undefined);
    }
  }

  private announce({ key, namespaceId, processId, owner }: Move): void {
    const to = owner === undefined ? [SUPERVISORS] : [SUPERVISORS, groupTag(owner)];
    this.commits.emit('inbox', [{ namespaceId, keys: [setAsideKeyOf(key)], to, barred: [] }]);
    this.commits.emit('cockpit', { namespaceId, processes: [processId], instances: [key] });
    this.counting.runWithin(AFTER_A_MOVE_MS);
  }

  private async count(): Promise<void> {
    const [row] = await this.database.transaction((sql) => sql.run(COUNT));
    this.metrics.setAsideNow.set(row?.count ?? 0);
  }
}
