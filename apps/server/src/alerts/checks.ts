import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Pause } from '../backup/pause.ts';
import { Database } from '../database/database.ts';
import { Roster } from '../queues/roster.ts';
import { report } from '../support/report.ts';
import { Routine } from '../support/routine.ts';
import { Shutdown } from '../support/shutdown.ts';
import { Clock } from '../time/clock.ts';
import { Commits } from '../write-path/commits.ts';
import { Conditions } from './conditions/index.ts';
import { Courier } from './delivery/courier.ts';
import { addDeliveries } from './delivery/outbox.ts';
import { enabledRuleIds, readRule, saveWatch, takeDueRule } from './rules.repository.ts';
import { lengthOf } from './settings.ts';
import { review } from './watch.ts';

const LOOK_MS = 2000;
const CHECK_EVERY_MS = 5000;
/** A rule that is slow to check is checked less often, so that alerts do not add to the outage that they tell of. */
const REST_PER_MS = 20;
const LONGEST_REST_MS = 60_000;

/** Checks each rule every few seconds, on whichever node gets to it. The write path knows nothing of alerts. */
@Injectable()
export class AlertChecks implements OnApplicationBootstrap {
  private readonly routine: Routine;

  constructor(
    private readonly database: Database,
    private readonly pause: Pause,
    private readonly conditions: Conditions,
    private readonly roster: Roster,
    private readonly courier: Courier,
    private readonly commits: Commits,
    private readonly clock: Clock,
    shutdown: Shutdown,
  ) {
    this.routine = new Routine('Checking alert rules', LOOK_MS, shutdown, () => this.checkNext());
  }

  onApplicationBootstrap(): void {
    this.routine.runWithin(LOOK_MS);
  }

  wake(): void {
    this.routine.runWithin(0);
  }

  /** For the test clock, which answers only once everything that follows from the new time has happened. */
  async checkAll(): Promise<void> {
    for (const id of await this.database.snapshot(enabledRuleIds)) {
      // A check that got in between may have read the time before it moved.
      while ((await this.check(id)) === 'overtaken');
    }
  }

  private async checkNext(): Promise<void> {
    if (this.pause.isOn) return;
    const id = await this.database.transaction(takeDueRule);
    if (id === undefined) return;
    await this.check(id).catch((error: unknown) => report(`Checking the alert rule ${id} failed`, error));
    this.wake();
  }

  /** What has been told and the messages that tell it commit together, and only if nothing has overtaken the check. */
  private async check(id: string): Promise<'done' | 'overtaken'> {
    await this.roster.catchUp();
    const began = performance.now();
    const checked = await this.database.snapshot(async (sql) => {
      const rule = await readRule(sql, id);
      if (!rule?.enabled) return undefined;
      // Nodes read the time a little apart, and an alert must not clear because it has run backwards.
      const now = Math.max(this.clock.now(), rule.watch.checkedAt ?? 0);
      const findings = await this.conditions.find(sql, rule, now);
      return findings && { rule, now, ...review(rule.watch, findings, now, lengthOf(rule.quietFor)) };
    });
    if (!checked) return 'done';
    const { rule, now, watch, fired, cleared } = checked;
    const restMs = Math.min(Math.max(CHECK_EVERY_MS, REST_PER_MS * (performance.now() - began)), LONGEST_REST_MS);
    const isSaved = await this.database.transaction(async (sql) => {
      if (!(await saveWatch(sql, rule, watch, restMs))) return false;
      if (fired.length > 0) await addDeliveries(sql, rule, 'alert.firing', fired, now);
      if (cleared.length > 0) await addDeliveries(sql, rule, 'alert.cleared', cleared, now);
      return true;
    });
    if (!isSaved) return 'overtaken';
    if (fired.length + cleared.length > 0) {
      this.courier.wake();
      this.commits.emit('cockpit', { namespaceId: rule.namespaceId });
    }
    return 'done';
  }
}
